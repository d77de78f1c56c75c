#pragma once

#include <array>
#include <cstddef>

namespace evopulse {

// Twelve vectors of sums and their operands just fill AVX2's registers.
inline constexpr std::size_t kTileRows = 6;
inline constexpr std::size_t kTileColumns = 16;
using ProductTile = std::array<std::array<double, kTileColumns>, kTileRows>;

// tile = aᵀ · b for a[depth][kTileRows] and b[depth][kTileColumns]. Lanes are columns, so each sum runs in order.
void multiply_tile(const double* a, const double* b, std::size_t depth, ProductTile& tile);

}  // namespace evopulse
