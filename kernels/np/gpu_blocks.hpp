// Which kind of block runs a job, and the job's ops as that block wants them. Jobs of one kind share a launch.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "kernels/np/gpu.hpp"

namespace evopulse::np {

inline constexpr std::array kWarpCounts{1, 2, 4, 6, 8, 10, 12, 16, 24, 32};
inline constexpr std::size_t kBlockKinds = kBlockShapes.size() * kWarpCounts.size();

inline int shape_of(std::size_t kind) { return static_cast<int>(kind / kWarpCounts.size()); }
inline int warps_of(std::size_t kind) { return kWarpCounts[kind % kWarpCounts.size()]; }

inline std::size_t block_kind_for(int ops, std::uint32_t tiles) {
  const auto suits = [&](const BlockShape& shape) {
    return ops <= shape.ops * shape.most_warps && std::cmp_greater(2 * tiles, shape.tiles);
  };
  const auto* shape = std::find_if(kBlockShapes.begin(), kBlockShapes.end() - 1, suits);
  const auto too_few = std::ranges::count_if(kWarpCounts, [&](int warps) { return warps * shape->ops < ops; });
  return ((shape - kBlockShapes.begin()) * kWarpCounts.size()) + too_few;
}

inline OpPath path_of(const Op& op, bool has_sums) {
  switch (static_cast<Function>(op.function)) {
    case Function::kAdd:
      return OpPath::kAdd;
    case Function::kSubtract:
      return OpPath::kSubtract;
    case Function::kMultiply:
      return OpPath::kMultiply;
    case Function::kPoint:
      return OpPath::kPoint;
    case Function::kAverage:
      return has_sums ? OpPath::kAverage : OpPath::kGeneral;
    case Function::kRead:
      return OpPath::kRead;
    case Function::kWrite:
      return op.stores ? OpPath::kStore : OpPath::kGeneral;
    case Function::kOutput:
      return OpPath::kOutput;
    default:
      return OpPath::kGeneral;
  }
}

inline void decode_ops(std::span<const Op> ops, const TileView& set, GpuOp* decoded) {
  const auto count = static_cast<int>(ops.size());
  const std::size_t kind = block_kind_for(count, set.tile_count);
  const BlockShape& shape = kBlockShapes[shape_of(kind)];
  const int warps = warps_of(kind);
  const SharedLayout layout(shape.ops, shape.tiles, warps);
  std::array<std::uint16_t, kMaxNodes> words;
  for (int warp = 0; warp < warps; ++warp) {
    for (int i = 0; (i * warps) + warp < count; ++i)
      words[(i * warps) + warp] = word_of_op(shape.ops, shape.tiles, warp, i);
  }
  for (const Op& op : ops) {
    GpuOp result{.channel_row = static_cast<std::uint32_t>(op.channel * (set.channel_size / kLanes)),
                 .path = static_cast<std::uint8_t>(path_of(op, set.sums != nullptr)),
                 .function = op.function,
                 .node = op.node,
                 .later_pulses = static_cast<std::uint8_t>(op.last_pulse - 1)};
    std::ranges::transform(op.operands, result.operands.begin(), [&](int slot) {
      return slot < count ? words[slot] : layout.numbers + ((slot - count) * shape.tiles);
    });
    *decoded++ = result;
  }
}

}  // namespace evopulse::np
