#include "host/np/boosted/ridge.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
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

void for_each_row(const Backend& backend, const Matrix& matrix, const std::function<void(std::size_t)>& work) {
  backend.parallel_for(matrix.rows(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) work(row);
  });
}

void scale_rows(Matrix& matrix, std::span<const double> scales) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (double& value : matrix.row(row)) value *= scales[row];
  }
}

}  // namespace

Matrix TapScaling::add(const Backend& backend, Matrix taps) {
  const auto signals = static_cast<double>(taps.columns());
  const std::size_t known = means.size();
  means.resize(known + taps.rows());
  scales.resize(means.size());
  for_each_row(backend, taps, [&](std::size_t tap) {
    const std::span<double> row = taps.row(tap);
    const double mean = means[known + tap] = sum_of(row) / signals;
    scales[known + tap] = scale_for(dot(row, row) / signals - mean * mean);
    for (double& value : row) value = scaled(known + tap, value);
  });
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

Matrix DualRidge::add(Matrix taps) {
  blocks_.emplace_back(taps.values().begin(), taps.values().end());
  taps = scaling_.add(backend_, std::move(taps));
  add_gram(backend_, gram_.view(), taps.transposed());
  return taps;
}

DualRidge::Fit DualRidge::fit(double penalty) const {
  const double lambda = penalty * static_cast<double>(std::max<std::size_t>(scaling_.means.size(), 1));
  const Matrix factor = inverse_factor(backend_, gram_, lambda);
  Fit fit{.coefficients = product(backend_, factor.lower().transposed(), product(backend_, factor.lower(), targets_))};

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
  const std::size_t signals = gram_.rows();
  for (const std::vector<float>& block : blocks_) {
    Matrix taps(block.size() / signals, signals);
    for_each_row(backend_, taps, [&](std::size_t tap) {
      for (std::size_t signal = 0; signal < signals; ++signal) {
        taps(tap, signal) = scaling_.scaled(weights.rows() + tap, block[(tap * signals) + signal]);
      }
    });
    weights.append(product(backend_, taps, coefficients));
  }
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
  for_each_row(backend_, taps, [&](std::size_t tap) { tap_sums_[tap] += sum_of(taps.row(tap)); });
  for (std::size_t signal = 0; signal < targets.rows(); ++signal) {
    for (std::size_t c = 0; c < targets.columns(); ++c) target_sums_[c] += targets(signal, c);
  }
  target_squares_ += sum_of_squares(targets);
  signals_ += static_cast<double>(targets.rows());
}

TapScaling PrimalRidge::centre_and_scale() {
  TapScaling scaling;
  for (std::size_t tap = 0; tap < gram_.rows(); ++tap) {
    const double mean = scaling.means.emplace_back(tap_sums_[tap] / signals_);
    scaling.scales.push_back(scale_for(gram_(tap, tap) / signals_ - mean * mean));
  }
  for_each_row(backend_, gram_, [&](std::size_t tap) {
    const double mean = scaling.means[tap];
    const double scale = scaling.scales[tap];
    for (std::size_t other = 0; other <= tap; ++other) {
      gram_(tap, other) = (gram_(tap, other) - mean * tap_sums_[other]) * scale * scaling.scales[other];
    }
    for (std::size_t c = 0; c < cross_.columns(); ++c)
      cross_(tap, c) = (cross_(tap, c) - mean * target_sums_[c]) * scale;
  });
  target_squares_ -= dot(target_sums_, target_sums_) / signals_;
  return scaling;
}

Weights PrimalRidge::best_weights() && {
  const TapScaling scaling = centre_and_scale();
  // Each factor takes the Gram matrix's place, so only its triangle is held besides.
  std::vector<std::vector<double>> triangle(gram_.rows());
  for_each_row(backend_, gram_, [&](std::size_t tap) { triangle[tap].assign(&gram_(tap, 0), &gram_(tap, tap) + 1); });
  Matrix factor = std::move(gram_);
  Matrix best;
  const auto taps = static_cast<double>(factor.rows());
  double least = kInfinity;
  for (const double penalty : kPenalties) {
    const double lambda = penalty * taps;
    for_each_row(backend_, factor, [&](std::size_t tap) { std::ranges::copy(triangle[tap], &factor(tap, 0)); });
    factor = inverse_factor(backend_, std::move(factor), lambda);
    const Matrix projected = product(backend_, factor.lower(), cross_);
    Matrix weights = product(backend_, factor.lower().transposed(), projected);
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
