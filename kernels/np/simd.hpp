// The cpu backend's vector loops, each compiled for several instruction sets and chosen at run time.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/np/flat.hpp"
#include "kernels/np/scorer.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {

// One flattened program on the tiles [first_tile, end_tile) of its set.
struct PulseTask {
  const FlatProgram* program;
  const Op* ops;
  const float* numbers;
  TileView set;
  const Target* target;  // null unless moments are wanted
  std::uint32_t first_tile, end_tile;
  Wanted wanted;
  bool alone;  // no other thread has tiles of this job; otherwise the moments are added to atomically
};

void pulse_tiles(const PulseTask& task, Scores& scores);

// Some derived channels of one tile.
struct DeriveTask {
  const Signals* signals;
  const TileLayout* layout;
  std::size_t tile;
  std::span<const Channel> channels;
  std::span<const std::uint32_t> chosen;  // indices into `channels`; those that share a base should be neighbours
};

// Sums of the raw values of a channel.
struct RawSums {
  double sum = 0;
  double squares = 0;
};

// `samples` is the whole set's.
void derive_tile(const DeriveTask& task, Sample* samples);

// Writes `sums[index]` for each chosen index.
void measure_tile(const DeriveTask& task, RawSums* sums);

}  // namespace evopulse::np
