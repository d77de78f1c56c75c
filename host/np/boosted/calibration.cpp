#include "host/np/boosted/calibration.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "kernels/exact_math.hpp"

namespace evopulse::np::boosted {
namespace {

constexpr double kRarity = 4;  // classes up to so many times smaller than the largest are left alone
// Bounded, because a few signals that are all right are no proof of certainty.
constexpr std::array kGains{1.0, 1.5, 2.0, 3.0, 4.0, 6.0};

// Stretches a class's scores about -1, the score of a signal that has nothing of it.
void stretch(Weights& weights, std::size_t own_class, double gain) {
  for (std::size_t tap = 0; tap < weights.weights.rows(); ++tap) weights.weights(tap, own_class) *= gain;
  weights.biases[own_class] = gain * (weights.biases[own_class] + 1) - 1;
}

double brier_score(const Matrix& targets, const Matrix& residuals, double gain) {
  std::vector<double> odds(targets.columns());
  double error = 0;
  for (std::size_t signal = 0; signal < targets.rows(); ++signal) {
    double total = 0;
    for (std::size_t c = 0; c < odds.size(); ++c) {
      total += odds[c] = exact_exp(gain * (targets(signal, c) - residuals(signal, c)));
    }
    for (std::size_t c = 0; c < odds.size(); ++c) {
      const double miss = odds[c] / total - (targets(signal, c) > 0 ? 1 : 0);
      error += miss * miss;
    }
  }
  return error;
}

}  // namespace

void favour_rare_classes(Weights& weights, std::span<const std::size_t> class_sizes) {
  const double common = static_cast<double>(std::ranges::max(class_sizes)) / kRarity;
  for (std::size_t c = 0; c < class_sizes.size(); ++c) {
    const auto size = static_cast<double>(class_sizes[c]);
    if (size > 0 && size < common) stretch(weights, c, std::sqrt(common / size));
  }
}

void scale_to_log_odds(Weights& weights, const Matrix& targets, const Matrix& residuals) {
  std::array<double, kGains.size()> errors{};
  std::ranges::transform(kGains, errors.begin(), [&](double gain) { return brier_score(targets, residuals, gain); });
  const double gain = kGains[std::ranges::min_element(errors) - errors.begin()];
  for (std::size_t c = 0; c < weights.biases.size(); ++c) stretch(weights, c, gain);
}

}  // namespace evopulse::np::boosted
