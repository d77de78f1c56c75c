#include "host/np/boosted/selection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace evopulse::np::boosted {

GrowingRidge::GrowingRidge(const Backend& backend, Matrix targets, double penalty)
    : backend_(backend),
      targets_(std::move(targets)),
      penalty_(penalty),
      basis_(0, targets_.rows()),
      residuals_(targets_) {}

void GrowingRidge::add(const Matrix& taps) {
  Matrix links = product(backend_, taps, basis_.transposed());
  Matrix gram(taps.rows(), taps.rows());
  add_gram(backend_, gram.view(), taps);
  add_gram(backend_, gram.view(), links, -1);
  Matrix factor = inverse_factor(backend_, std::move(gram), penalty_);

  Matrix novel = taps;
  add_product(backend_, novel.view(), links, basis_, -1);
  novel = product(backend_, factor.lower(), novel);
  const Matrix projections = product(backend_, novel, targets_);
  add_product(backend_, residuals_.view(), novel.transposed(), projections, -1);
  basis_.append(novel);
  projections_.append(projections);
  blocks_.push_back({std::move(links), std::move(factor)});
}

// Solves Lᵀ · weights = projections, from the last block back.
Matrix GrowingRidge::weights() const {
  Matrix rest = projections_;
  Matrix weights(rest.rows(), rest.columns());
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    const std::size_t before = block->links.columns();
    const auto own = [&](Matrix& matrix) {
      return matrix.view().block(before, 0, block->links.rows(), rest.columns());
    };
    add_product(backend_, own(weights), block->factor.transposed(), own(rest));
    add_product(backend_, rest.view().block(0, 0, before, rest.columns()), block->links.transposed(), own(weights), -1);
  }
  return weights;
}

ForwardSelection::ForwardSelection(const Backend& backend, const GrowingRidge& ridge, Matrix candidates)
    : backend_(backend),
      candidates_(std::move(candidates)),
      overlaps_(product(backend, ridge.basis(), candidates_.transposed())),
      covariances_(product(backend, candidates_, ridge.residuals())),
      novelty_(column_squares(overlaps_)),
      penalty_(ridge.penalty()) {
  for (std::size_t i = 0; i < novelty_.size(); ++i) {
    novelty_[i] = dot(candidates_.row(i), candidates_.row(i)) + penalty_ - novelty_[i];
  }
}

double ForwardSelection::gain(std::size_t candidate) const {
  return dot(covariances_.row(candidate), covariances_.row(candidate)) / std::max(novelty_[candidate], penalty_);
}

// One step of Gram and Schmidt, carried out on the products alone.
void ForwardSelection::take(std::size_t candidate) {
  const double scale = 1 / std::sqrt(std::max(novelty_[candidate], penalty_));
  const std::vector<double> explained(covariances_.row(candidate).begin(), covariances_.row(candidate).end());
  Matrix overlap(1, candidates_.rows());
  backend_.parallel_for(candidates_.rows(), 128, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) overlap(0, i) = dot(candidates_.row(i), candidates_.row(candidate));
    for (std::size_t vector = 0; vector < overlaps_.rows(); ++vector) {
      const double shared = overlaps_(vector, candidate);
      for (std::size_t i = begin; i < end; ++i) overlap(0, i) -= shared * overlaps_(vector, i);
    }
    for (std::size_t i = begin; i < end; ++i) {
      const double along = overlap(0, i) *= scale;
      novelty_[i] -= along * along;
      for (std::size_t c = 0; c < explained.size(); ++c) covariances_(i, c) -= along * scale * explained[c];
    }
  });
  overlaps_.append(overlap);
}

}  // namespace evopulse::np::boosted
