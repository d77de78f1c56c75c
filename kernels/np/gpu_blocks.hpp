// Which kind of block runs a job, and the job's ops as that block wants them. Jobs of one kind share a launch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "kernels/np/gpu.hpp"

namespace evopulse::np {

inline constexpr std::array kWarpCounts{1, 2, 4, 6, 8, 10, 12, 16, 24, 32};
inline constexpr std::size_t kBlockKinds = kPlainShape * kWarpCounts.size();

inline int shape_of(std::size_t kind) { return static_cast<int>(kind / kWarpCounts.size()); }
inline int warps_of(std::size_t kind) { return kWarpCounts[kind % kWarpCounts.size()]; }

inline std::size_t block_kind_for(int ops, std::uint32_t tiles) {
  const auto suits = [&](const BlockShape& shape) {
    return ops <= shape.ops * shape.most_warps && std::cmp_greater(2 * tiles, shape.tiles);
  };
  const auto* shape = std::find_if(kBlockShapes.begin(), kBlockShapes.begin() + kPlainShape - 1, suits);
  const auto too_few = std::ranges::count_if(kWarpCounts, [&](int warps) { return warps * shape->ops < ops; });
  return ((shape - kBlockShapes.begin()) * kWarpCounts.size()) + too_few;
}

inline OpPath path_of(const Op& op, bool has_sums) {
  switch (static_cast<Function>(op.function)) {
    case Function::kAdd:
    case Function::kSubtract:
    case Function::kMultiply:
      return OpPath::kArithmetic;
    case Function::kPoint:
      return OpPath::kPoint;
    case Function::kAverage:
      return has_sums ? OpPath::kAverage : OpPath::kGeneral;
    case Function::kRead:
      return OpPath::kRead;
    case Function::kWrite:
      return op.stores ? OpPath::kStore : OpPath::kCopy;
    case Function::kOutput:
      return OpPath::kOutput;
    default:
      return OpPath::kGeneral;
  }
}

inline std::uint32_t extra_of(const Op& op, const TileView& set) {
  if (static_cast<Function>(op.function) == Function::kAdd) return std::bit_cast<std::uint32_t>(1.0F);
  if (static_cast<Function>(op.function) == Function::kSubtract) return std::bit_cast<std::uint32_t>(-1.0F);
  return op.channel * (set.channel_size / kLanes);  // MULTIPLY has channel 0
}

inline bool total_fits_32_bits(const FlatProgram& program) {
  return std::uint64_t{program.outputs} * weight_of_pulses(program.pulses) * kFullResponse >> 32U == 0;
}

// Returns whether any is general.
inline bool decode_ops(std::span<const Op> ops, const TileView& set, std::size_t kind, GpuOp* decoded) {
  const auto count = static_cast<int>(ops.size());
  const BlockShape& shape = kBlockShapes[shape_of(kind)];
  const int warps = warps_of(kind);
  const SharedLayout layout(shape.ops, shape.tiles, warps);
  std::array<std::uint16_t, kMaxNodes> words;
  for (int warp = 0; warp < warps; ++warp) {
    for (int i = 0; (i * warps) + warp < count; ++i)
      words[(i * warps) + warp] = word_of_op(shape.ops, shape.tiles, warp, i);
  }
  bool has_general = false;
  for (const Op& op : ops) {
    GpuOp result{.extra = extra_of(op, set),
                 .path = static_cast<std::uint8_t>(path_of(op, set.sums != nullptr)),
                 .function = op.function,
                 .node = op.node,
                 .later_pulses = static_cast<std::uint8_t>(op.last_pulse - 1)};
    std::ranges::transform(op.operands, result.operands.begin(), [&](int slot) {
      return slot < count ? words[slot] : layout.numbers + ((slot - count) * shape.tiles);
    });
    has_general |= static_cast<OpPath>(result.path) == OpPath::kGeneral;
    *decoded++ = result;
  }
  return has_general;
}

}  // namespace evopulse::np
