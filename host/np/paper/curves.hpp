// How learning curves are compared. A curve has an accuracy for each generation from 0 on.
#pragma once

#include <array>
#include <optional>
#include <span>

namespace evopulse::np {

inline constexpr std::array kAccuracyLevels{0.95, 0.98, 0.99};

// The generation at which a curve first reaches a level, interpolated.
std::optional<double> crossing(std::span<const double> curve, double level);

// The mean over the levels of the ratio of the crossings. A curve that never crosses counts its last generation.
double generation_ratio(std::span<const double> guided, std::span<const double> uniform);

}  // namespace evopulse::np
