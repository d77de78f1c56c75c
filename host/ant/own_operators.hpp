#pragma once

#include <cstdint>
#include <span>

#include <evopulse/ant/evolve.hpp>

#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {

// Makes all of a brood, with the user's operators in place of the built-in ones that they replace.
void breed_with_own_operators(const Settings& settings, const Brood& brood, std::span<const std::int32_t> parent_scores,
                              Rows& children, const Backend& backend);

}  // namespace evopulse::ant
