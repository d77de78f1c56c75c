#include "kernels/matrix/tile.hpp"

#include <algorithm>

#include "kernels/fixed_vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix/tile.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, kStrip>;

// A tile is two vectors wide, and its sums take half of the registers.
constexpr std::size_t kTileHeight = hn::MaxLanes(Doubles()) == kStrip ? kStrip : kStrip / 2;
constexpr std::size_t kVector = hn::MaxLanes(Doubles());

struct Depths {
  std::size_t begin, end;
};

// Leaves out the depths at which these rows of an operand hold only zeros. Adding those would change no bit.
HWY_INLINE Depths without_zeros(Depths depths, Part part, std::size_t row, std::size_t rows) {
  if (part == Part::kLower) depths.end = std::min(depths.end, row + rows);
  if (part == Part::kUpper) depths.begin = std::max(depths.begin, row);
  return depths;
}

// Lanes are columns, so each sum runs in order.
HWY_INLINE void add_tile(const PanelProduct& product, std::size_t row, std::size_t column, Depths depths) {
  const std::size_t height = std::min(kTileHeight, product.sum.rows - row);
  const std::size_t width = std::min(2 * kVector, product.sum.columns - column);
  for (std::size_t i = 0; i < height; ++i) {
    for (const std::size_t j : {std::size_t{0}, width / 2, width - 1}) hwy::Prefetch(&product.sum(row + i, column + j));
  }
  const double* weights = product.left.at(row, depths.begin);
  const double* firsts = product.right.at(column, depths.begin);
  const double* seconds = product.right.at(column + kVector, depths.begin);
  hn::Vec<Doubles> sums[kTileHeight][2];
  for (auto& pair : sums) pair[0] = pair[1] = hn::Zero(Doubles());
  for (std::size_t at = 0; at < (depths.end - depths.begin) * kStrip; at += kStrip) {
    const auto first = hn::Load(Doubles(), firsts + at);
    const auto second = hn::Load(Doubles(), seconds + at);
    for (std::size_t i = 0; i < kTileHeight; ++i) {
      const auto weight = hn::Set(Doubles(), weights[at + i]);
      sums[i][0] = hn::Add(sums[i][0], hn::Mul(weight, first));
      sums[i][1] = hn::Add(sums[i][1], hn::Mul(weight, second));
    }
  }
  HWY_ALIGN_MAX double tile[kTileHeight][2 * kVector];
  for (std::size_t i = 0; i < kTileHeight; ++i) {
    hn::Store(hn::Mul(hn::Set(Doubles(), product.factor), sums[i][0]), Doubles(), tile[i]);
    hn::Store(hn::Mul(hn::Set(Doubles(), product.factor), sums[i][1]), Doubles(), tile[i] + kVector);
  }
  for (std::size_t i = 0; i < height; ++i) {
    double* sum = &product.sum(row + i, column);
    for (std::size_t j = 0; j < width; ++j) sum[j] += tile[i][j];
  }
}

}  // namespace

void pack_rows_here(ConstView operand, std::size_t begin, std::size_t end, const Panel& panel) {
  for (std::size_t row = begin; row < end; row += kStrip) {
    const std::size_t tile = row - (row % kTileWidth);
    const Depths depths = without_zeros({panel.begin, panel.end}, panel.part, tile, kTileWidth);
    if (depths.begin >= depths.end) continue;
    double* HWY_RESTRICT strip = panel.at(row, depths.begin);
    const auto copy = [&](std::size_t rows, std::size_t row_step, std::size_t column_step) HWY_ATTR {
      const double* HWY_RESTRICT from = &operand(row, depths.begin);
      for (std::size_t k = 0; k < depths.end - depths.begin; ++k) {
        for (std::size_t i = 0; i < rows; ++i) strip[(k * kStrip) + i] = from[(i * row_step) + (k * column_step)];
      }
    };
    // With constants, the first is plain vector copies and the second a transposition by shuffles.
    if (row + kStrip <= operand.rows && operand.row_step == 1) {
      copy(kStrip, 1, operand.column_step);
    } else if (row + kStrip <= operand.rows && operand.column_step == 1) {
      copy(kStrip, operand.row_step, 1);
    } else {
      std::fill_n(strip, (depths.end - depths.begin) * kStrip, 0.0);
      if (row < operand.rows) copy(std::min(kStrip, operand.rows - row), operand.row_step, operand.column_step);
    }
  }
}

void add_square_here(const PanelProduct& product, std::size_t top, std::size_t left, std::size_t side) {
  for (std::size_t slab = product.left.begin; slab < product.left.end; slab += kSlab) {
    for (std::size_t column = left; column < std::min(left + side, product.sum.columns); column += 2 * kVector) {
      const Depths of_columns =
          without_zeros({slab, std::min(slab + kSlab, product.left.end)}, product.right.part, column, 2 * kVector);
      for (std::size_t row = top; row < std::min(top + side, product.sum.rows); row += kTileHeight) {
        if (product.sum.part == Part::kLower && row + kTileHeight <= column) continue;
        const Depths depths = without_zeros(of_columns, product.left.part, row, kTileHeight);
        if (depths.begin < depths.end) add_tile(product, row, column, depths);
      }
    }
  }
}

double dot_here(std::span<const double> a, std::span<const double> b) {
  hn::Vec<Doubles> sums[kStrip / kVector];
  for (auto& sum : sums) sum = hn::Zero(Doubles());
  const std::size_t whole = a.size() - (a.size() % kStrip);
  for (std::size_t i = 0; i < whole;) {
    for (auto& sum : sums) {
      sum = hn::Add(sum, hn::Mul(hn::LoadU(Doubles(), &a[i]), hn::LoadU(Doubles(), &b[i])));
      i += kVector;
    }
  }
  HWY_ALIGN_MAX double lanes[kStrip];
  for (std::size_t i = 0; i < kStrip / kVector; ++i) hn::Store(sums[i], Doubles(), lanes + (i * kVector));
  double total = 0;
  for (std::size_t i = whole; i < a.size(); ++i) total += a[i] * b[i];
  for (const double lane : lanes) total += lane;
  return total;
}

}  // namespace evopulse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse {

HWY_EXPORT(pack_rows_here);
HWY_EXPORT(add_square_here);
HWY_EXPORT(dot_here);

void pack_rows(ConstView operand, std::size_t begin, std::size_t end, const Panel& panel) {
  HWY_DYNAMIC_DISPATCH(pack_rows_here)(operand, begin, end, panel);
}

void add_square(const PanelProduct& product, std::size_t row, std::size_t column, std::size_t side) {
  HWY_DYNAMIC_DISPATCH(add_square_here)(product, row, column, side);
}

double dot(std::span<const double> a, std::span<const double> b) { return HWY_DYNAMIC_DISPATCH(dot_here)(a, b); }

}  // namespace evopulse
#endif
