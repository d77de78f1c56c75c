// The vector loops of a product.
#pragma once

#include <cstddef>

#include "kernels/matrix/matrix.hpp"

namespace evopulse {

inline constexpr std::size_t kSlab = 192;  // sets the order of the sums: changing it changes every model's last bits
inline constexpr std::size_t kStrip = 8;
inline constexpr std::size_t kTileWidth = 2 * kStrip;

// Some columns of a left operand, or of a transposed right one, as [strip][column][kStrip rows], padded with zeros to
// whole tiles.
struct Panel {
  double* values;
  std::size_t begin, end;  // the columns; `begin` starts a slab
  Part part;

  double* at(std::size_t row, std::size_t column) const {
    return values + ((row - row % kStrip) * (end - begin)) + ((column - begin) * kStrip) + (row % kStrip);
  }
};

// The rows from `begin` to `end`, which are multiples of kTileWidth.
void pack_rows(ConstView operand, std::size_t begin, std::size_t end, const Panel& panel);

// sum += factor · left · rightᵀ
struct PanelProduct {
  MatrixView<double> sum;
  Panel left, right;
  double factor;
};

// The square with this corner and side, which are multiples of kTileWidth.
void add_square(const PanelProduct& product, std::size_t row, std::size_t column, std::size_t side);

}  // namespace evopulse
