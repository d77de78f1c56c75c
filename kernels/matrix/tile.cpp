#include "kernels/matrix/tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matrix/tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::HWY_NAMESPACE {

void multiply_tile_lanes(const double* a, const double* b, std::size_t depth, ProductTile& tile) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<double, kTileColumns / 2> tag;
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t column = 0; column < kTileColumns; column += 2 * lanes) {
    hn::Vec<decltype(tag)> sums[kTileRows][2];
    for (auto& pair : sums) pair[0] = pair[1] = hn::Zero(tag);
    for (std::size_t k = 0; k < depth; ++k) {
      const auto left = hn::LoadU(tag, b + k * kTileColumns + column);
      const auto right = hn::LoadU(tag, b + k * kTileColumns + column + lanes);
      for (std::size_t row = 0; row < kTileRows; ++row) {
        const auto weight = hn::Set(tag, a[k * kTileRows + row]);
        sums[row][0] = hn::Add(sums[row][0], hn::Mul(weight, left));
        sums[row][1] = hn::Add(sums[row][1], hn::Mul(weight, right));
      }
    }
    for (std::size_t row = 0; row < kTileRows; ++row) {
      hn::StoreU(sums[row][0], tag, &tile[row][column]);
      hn::StoreU(sums[row][1], tag, &tile[row][column + lanes]);
    }
  }
}

}  // namespace evopulse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse {

HWY_EXPORT(multiply_tile_lanes);

void multiply_tile(const double* a, const double* b, std::size_t depth, ProductTile& tile) {
  HWY_DYNAMIC_DISPATCH(multiply_tile_lanes)(a, b, depth, tile);
}

}  // namespace evopulse
#endif
