#include "host/np/boosted/selection.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace evopulse::np::boosted {

ForwardSelection::ForwardSelection(const Backend& backend, const Matrix& basis, const Matrix& residuals,
                                   Matrix candidates, double penalty)
    : backend_(backend),
      candidates_(std::move(candidates)),
      overlaps_(product(backend, basis, candidates_.transposed())),
      covariances_(product(backend, candidates_, residuals)),
      novelty_(column_squares(overlaps_)),
      penalty_(penalty) {
  for (std::size_t i = 0; i < novelty_.size(); ++i) {
    novelty_[i] = dot(candidates_.row(i), candidates_.row(i)) + penalty - novelty_[i];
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
