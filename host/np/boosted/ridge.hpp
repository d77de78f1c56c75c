// Ridge regression from taps to class targets. Taps are [tap][signal] and targets [signal][class]. Every tap is scaled
// to unit variance, and a penalty is given for each tap, so that it means the same at any size of orchestra.
#pragma once

#include <cstddef>
#include <vector>

#include <evopulse/backend.hpp>

#include "kernels/matrix/matrix.hpp"

namespace evopulse::np::boosted {

// score[c] = biases[c] + sum over taps t of weights(t, c) * (value[t] - means[t])
struct Weights {
  Matrix weights;
  std::vector<double> biases;
  std::vector<double> means;
};

// What gives each tap a mean of 0 and a variance of 1.
struct TapScaling {
  std::vector<double> means;
  std::vector<double> scales;

  // Scales these taps, which follow the ones that it has.
  Matrix add(const Backend& backend, Matrix taps);
  double scaled(std::size_t tap, double value) const { return (value - means[tap]) * scales[tap]; }
  // From the weights of the scaled taps.
  Weights unscale(Matrix weights, std::vector<double> biases) const;
};

// Takes each column's mean away, and returns the means.
std::vector<double> centre_columns(Matrix& matrix);

double sum_of_squares(const Matrix& matrix);

// For fewer signals than taps: taps arrive in blocks, and the unknowns are one for each signal.
class DualRidge {
 public:
  struct Fit {
    Matrix coefficients;
    Matrix residuals;
    Matrix held_out;  // each signal's residual under a fit to all the others
  };

  DualRidge(const Backend& backend, Matrix targets);

  // Returns them as scaled.
  Matrix add(Matrix taps);
  Fit fit(double penalty) const;
  Weights weights(const Matrix& coefficients) const;
  // With the penalty whose held-out residuals are least.
  Weights best_weights() const;

 private:
  Backend backend_;
  Matrix targets_;
  std::vector<double> biases_;
  Matrix gram_;
  TapScaling scaling_;
  std::vector<std::vector<float>> blocks_;  // as they came: whole numbers, which floats hold in half the room
};

// For more signals than taps: signals arrive in blocks and are not kept.
class PrimalRidge {
 public:
  PrimalRidge(const Backend& backend, std::size_t taps, std::size_t classes);

  void add(const Matrix& taps, const Matrix& targets);
  // With the penalty that generalised cross-validation prefers.
  Weights best_weights() &&;

 private:
  TapScaling centre_and_scale();

  Backend backend_;
  Matrix gram_;
  Matrix cross_;
  std::vector<double> tap_sums_;
  std::vector<double> target_sums_;
  double target_squares_ = 0;
  double signals_ = 0;
};

}  // namespace evopulse::np::boosted
