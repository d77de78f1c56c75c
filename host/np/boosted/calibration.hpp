// Last adjustments to a read-out that was fitted to targets of 1 and -1.
#pragma once

#include <cstddef>
#include <span>

#include "host/np/boosted/ridge.hpp"

namespace evopulse::np::boosted {

// A ridge shrinks each score towards its class's share of the signals, so a rare class would seldom win. This raises
// those that are far rarer than the commonest, and leaves the rest alone.
void favour_rare_classes(Weights& weights, std::span<const std::size_t> class_sizes);

// Scales the scores so that their softmax best fits the held-out signals, whose scores are `targets` less `residuals`.
void scale_to_log_odds(Weights& weights, const Matrix& targets, const Matrix& residuals);

}  // namespace evopulse::np::boosted
