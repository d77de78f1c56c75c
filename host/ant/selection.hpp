#pragma once

#include <cstdint>
#include <span>

#include <evopulse/backend.hpp>

#include "kernels/ant/colony.hpp"

namespace evopulse::ant {

// Fills `best` with the indices of the highest scores, best first and ties to the lower index. It is a counting sort
// that places only the ants that it keeps, and it returns the counts.
Histogram select_best(std::span<const std::int32_t> scores, std::span<std::uint32_t> best, const Backend& backend);

}  // namespace evopulse::ant
