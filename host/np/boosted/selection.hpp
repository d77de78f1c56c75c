// Forward selection for a ridge regression. A candidate is judged by how much it lowers the error once all the weights
// are refitted, so one that repeats what is there already gains nothing.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/matrix/matrix.hpp"

namespace evopulse::np::boosted {

class ForwardSelection {
 public:
  // `basis` is the present taps times their inverse_factor, and `residuals` what they leave. `candidates` are scaled
  // like them, [candidate][signal].
  ForwardSelection(const Backend& backend, const Matrix& basis, const Matrix& residuals, Matrix candidates,
                   double penalty);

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
