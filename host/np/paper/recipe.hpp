// The paper's recipe: a pool for each class, whose best programs vote.
#pragma once

#include <span>

#include "host/np/train/recipe.hpp"

namespace evopulse::np {

// The row of the island whose orchestra has most merit.
Generation leading_island(std::span<const Generation> islands);

}  // namespace evopulse::np
