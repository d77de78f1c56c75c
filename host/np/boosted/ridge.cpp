#include "host/np/boosted/ridge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace evopulse::np::boosted {
namespace {

constexpr std::array kPenalties{0.001, 0.01, 0.1, 1.0, 10.0};
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Taps are whole numbers: the added 1 keeps one that barely varies from being magnified without bound.
double scale_for(double variance) { return 1 / std::sqrt(std::max(variance, 0.0) + 1); }

// Taps are whole numbers, so their sum is exact in any order.
double sum_of(std::span<const double> taps) { return std::reduce(taps.begin(), taps.end()); }

void scale_rows(Matrix& matrix, std::span<const double> scales) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (double& value : matrix.row(row)) value *= scales[row];
  }
}

}  // namespace

Matrix TapScaling::add(Matrix taps) {
  const auto signals = static_cast<double>(taps.columns());
  for (std::size_t tap = 0; tap < taps.rows(); ++tap) {
    const std::span<double> row = taps.row(tap);
    const double mean = means.emplace_back(sum_of(row) / signals);
    const double scale = scales.emplace_back(scale_for(dot(row, row) / signals - mean * mean));
    for (double& value : row) value = (value - mean) * scale;
  }
  return taps;
}

Weights TapScaling::unscale(Matrix weights, std::vector<double> biases) const {
  scale_rows(weights, scales);
  return {std::move(weights), std::move(biases), means};
}

std::vector<double> centre_columns(Matrix& matrix) {
  std::vector<double> means(matrix.columns());
  for (std::size_t column = 0; column < matrix.columns(); ++column) {
    for (std::size_t row = 0; row < matrix.rows(); ++row) means[column] += matrix(row, column);
    means[column] /= static_cast<double>(matrix.rows());
    for (std::size_t row = 0; row < matrix.rows(); ++row) matrix(row, column) -= means[column];
  }
  return means;
}

double sum_of_squares(const Matrix& matrix) { return dot(matrix.values(), matrix.values()); }

DualRidge::DualRidge(const Backend& backend, Matrix targets)
    : backend_(backend),
      targets_(std::move(targets)),
      biases_(centre_columns(targets_)),
      gram_(targets_.rows(), targets_.rows()) {}

const Matrix& DualRidge::add(Matrix taps) {
  add_gram(backend_, gram_.view(), blocks_.emplace_back(scaling_.add(std::move(taps))).transposed());
  return blocks_.back();
}

DualRidge::Fit DualRidge::fit(double penalty) const {
  const double lambda = penalty * static_cast<double>(std::max<std::size_t>(scaling_.means.size(), 1));
  const Matrix factor = inverse_factor(backend_, gram_, lambda);
  Fit fit{.coefficients = product(backend_, factor.transposed(), product(backend_, factor, targets_))};

  // With H = (gram + lambda)⁻¹, signal i's held-out residual is its coefficient over H(i, i), less the bias's part.
  std::vector<double> leverages = column_squares(factor);
  for (double& value : leverages) value = 1 / (value - 1 / (lambda * static_cast<double>(gram_.rows())));
  fit.held_out = fit.residuals = fit.coefficients;
  scale_rows(fit.held_out, leverages);
  scale_rows(fit.residuals, std::vector(gram_.rows(), lambda));
  return fit;
}

Weights DualRidge::weights(const Matrix& coefficients) const {
  Matrix weights;
  for (const Matrix& block : blocks_) weights.append(product(backend_, block, coefficients));
  return scaling_.unscale(std::move(weights), biases_);
}

Weights DualRidge::best_weights() const {
  Matrix best;
  double least = kInfinity;
  for (const double penalty : kPenalties) {
    Fit tried = fit(penalty);
    const double error = sum_of_squares(tried.held_out);
    if (error >= least) break;
    least = error;
    best = std::move(tried.coefficients);
  }
  return weights(best);
}

PrimalRidge::PrimalRidge(const Backend& backend, std::size_t taps, std::size_t classes)
    : backend_(backend), gram_(taps, taps), cross_(taps, classes), tap_sums_(taps), target_sums_(classes) {}

void PrimalRidge::add(const Matrix& taps, const Matrix& targets) {
  add_gram(backend_, gram_.view(), taps);
  add_product(backend_, cross_.view(), taps, targets);
  for (std::size_t tap = 0; tap < taps.rows(); ++tap) tap_sums_[tap] += sum_of(taps.row(tap));
  for (std::size_t signal = 0; signal < targets.rows(); ++signal) {
    for (std::size_t c = 0; c < targets.columns(); ++c) target_sums_[c] += targets(signal, c);
  }
  target_squares_ += sum_of_squares(targets);
  signals_ += static_cast<double>(targets.rows());
}

TapScaling PrimalRidge::centre_and_scale() {
  std::vector<double> means;
  std::vector<double> scales;
  for (std::size_t tap = 0; tap < gram_.rows(); ++tap) {
    const double mean = means.emplace_back(tap_sums_[tap] / signals_);
    const double scale = scales.emplace_back(scale_for(gram_(tap, tap) / signals_ - mean * mean));
    for (std::size_t other = 0; other <= tap; ++other) {
      gram_(tap, other) = (gram_(tap, other) - mean * tap_sums_[other]) * scale * scales[other];
    }
    for (std::size_t c = 0; c < cross_.columns(); ++c)
      cross_(tap, c) = (cross_(tap, c) - mean * target_sums_[c]) * scale;
  }
  target_squares_ -= dot(target_sums_, target_sums_) / signals_;
  return {std::move(means), std::move(scales)};
}

Weights PrimalRidge::best_weights() && {
  const TapScaling scaling = centre_and_scale();
  Matrix best;
  const auto taps = static_cast<double>(gram_.rows());
  double least = kInfinity;
  for (const double penalty : kPenalties) {
    const double lambda = penalty * taps;
    const Matrix factor = inverse_factor(backend_, gram_, lambda);
    const Matrix projected = product(backend_, factor, cross_);
    Matrix weights = product(backend_, factor.transposed(), projected);
    const double residual = target_squares_ - sum_of_squares(projected) - lambda * sum_of_squares(weights);
    const double freedom = signals_ - 1 - taps + lambda * sum_of_squares(factor);
    const double error = residual / (freedom * freedom);
    if (error >= least) break;
    least = error;
    best = std::move(weights);
  }
  for (double& sum : target_sums_) sum /= signals_;
  return scaling.unscale(std::move(best), std::move(target_sums_));
}

}  // namespace evopulse::np::boosted
