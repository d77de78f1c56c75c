// Forward selection for a ridge regression. A candidate is judged by how much it lowers the error once all the weights
// are refitted, so one that repeats what is there already gains nothing.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/matrix/matrix.hpp"

namespace evopulse::np::boosted {

// A ridge regression that takes scaled taps a few at a time, for the cost of fitting it once.
class GrowingRidge {
 public:
  // `targets` are centred, [signal][class].
  GrowingRidge(const Backend& backend, Matrix targets, double penalty);

  void add(const Matrix& taps);

  // The taps times the inverse_factor of their Gram matrix: with no penalty, an orthonormal basis.
  const Matrix& basis() const { return basis_; }
  const Matrix& residuals() const { return residuals_; }
  double penalty() const { return penalty_; }
  Matrix weights() const;  // [tap][class]

 private:
  // One call's rows of the Cholesky factor L.
  struct Block {
    Matrix links;   // to the taps before it
    Matrix factor;  // the inverse of its part of L's diagonal
  };

  Backend backend_;
  Matrix targets_;
  double penalty_;
  std::vector<Block> blocks_;
  Matrix basis_;
  Matrix projections_;  // of the targets on the basis
  Matrix residuals_;
};

class ForwardSelection {
 public:
  // `candidates` are scaled taps, [candidate][signal].
  ForwardSelection(const Backend& backend, const GrowingRidge& ridge, Matrix candidates);

  // By how much the penalised squared error would fall. Only for a candidate that has not been taken.
  double gain(std::size_t candidate) const;
  void take(std::size_t candidate);

 private:
  Backend backend_;
  Matrix candidates_;
  Matrix overlaps_;              // [basis vector][candidate]
  Matrix covariances_;           // [candidate][class], with the residuals
  std::vector<double> novelty_;  // each candidate's squared length outside the basis, plus the penalty
  double penalty_;
};

}  // namespace evopulse::np::boosted
