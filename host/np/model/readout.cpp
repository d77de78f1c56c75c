#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <evopulse/error.hpp>
#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>

#include "kernels/exact_math.hpp"

namespace evopulse::np {
namespace {

constexpr double kLargestWeight = std::numeric_limits<std::int16_t>::max();

double largest_magnitude(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) {
    if (!std::isfinite(number)) throw InputError("a read-out's weights, biases and means must be finite");
    largest = std::max(largest, std::abs(number));
  }
  return largest;
}

// The finest unit in which the largest weight and the largest bias still fit.
double finest_unit(std::span<const double> weights, std::span<const double> biases) {
  const double unit =
      std::max(largest_magnitude(weights) / (kLargestWeight * (1 << kMaxTapShift)), largest_magnitude(biases) / 0x1p50);
  return std::isnormal(unit) ? unit : 1;
}

// Each tap has its own power of two, as taps that vary little get weights many times those of the others.
std::uint8_t shift_for(double largest) {
  std::uint8_t shift = 0;
  while (shift < kMaxTapShift && largest > kLargestWeight * (1 << shift)) ++shift;
  return shift;
}

}  // namespace

Readout make_readout(std::span<const Tap> taps, std::span<const double> weights, std::span<const double> biases,
                     std::span<const double> means) {
  const std::size_t classes = biases.size();
  if (taps.size() > kMaxReadoutTaps) throw InputError(fmt::format("a read-out has at most {} taps", kMaxReadoutTaps));
  if (weights.size() != taps.size() * classes || (!means.empty() && means.size() != taps.size())) {
    throw InputError("a read-out needs a weight for each tap and class, and a mean for each tap or none");
  }
  if (largest_magnitude(means) > kFullResponse)
    throw InputError("a tap's mean must lie within the range of its values");

  Readout readout{.unit = finest_unit(weights, biases)};
  for (const double bias : biases) readout.biases.push_back(std::llround(bias / readout.unit));
  for (std::size_t tap = 0; tap < taps.size(); ++tap) {
    const auto row = weights.subspan(tap * classes, classes);
    const double largest = largest_magnitude(row) / readout.unit;
    if (largest < 0.5) continue;
    const std::uint8_t shift = shift_for(largest);
    const double step = 1 << shift;
    readout.taps.push_back(taps[tap]);
    readout.shifts.push_back(shift);
    for (std::size_t label = 0; label < classes; ++label) {
      const double weight = std::round(row[label] / readout.unit / step);
      readout.weights.push_back(static_cast<std::int16_t>(weight));
      // With the rounded weight, so that its error meets only the tap's distance from its mean.
      if (!means.empty()) readout.biases[label] -= std::llround(weight * step * means[tap]);
    }
  }
  return readout;
}

std::vector<double> probabilities(const Predictions& predictions) {
  std::vector<double> shares = predictions.scores;
  for (std::size_t signal = 0; signal < predictions.labels.size(); ++signal) {
    const auto row = std::span(shares).subspan(signal * predictions.classes, predictions.classes);
    const double highest = row[predictions.labels[signal]];
    double total = 0;
    for (double& share : row) total += share = exact_exp(share - highest);
    for (double& share : row) share /= total;
  }
  return shares;
}

}  // namespace evopulse::np
