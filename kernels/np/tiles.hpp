// Signals as the cpu and cuda backends hold them: [channel][tile][position][lane], a lane for each signal of a tile.
// A position of a tile is one cache line, one AVX-512 vector, or one coalesced load of a warp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/np/signals.hpp>

#include "kernels/line_buffer.hpp"
#include "kernels/portable.hpp"

namespace evopulse::np {

inline constexpr int kLanes = 32;

struct Tile {
  std::uint32_t start;    // of its samples within a channel
  std::uint16_t longest;  // it has one row more than this, for the prefix sums' last
  std::uint16_t shortest;
};

// A loaded set, in host or device memory. Lanes past the last signal repeat it.
struct TileView {
  const Sample* samples = nullptr;
  const std::uint32_t* sums = nullptr;  // in the same layout, the sum of the samples before each; may be null
  const Tile* tiles = nullptr;
  const std::int32_t* lengths = nullptr;  // [tile][lane]
  std::size_t channel_size = 0;
  std::uint32_t signals = 0;
  std::uint32_t tile_count = 0;
};

struct TileLayout {
  std::vector<Tile> tiles;
  std::vector<std::int32_t> lengths;
  std::size_t channel_size = 0;
  std::uint32_t signals = 0;

  // `length_of(signal)` gives each length. Throws CapacityError if a channel cannot be indexed in 32 bits.
  void plan(std::size_t count, const std::function<std::size_t(std::size_t)>& length_of);

  void plan(const Signals& set) {
    plan(set.size(), [&](std::size_t signal) { return set.length(signal); });
  }

  TileView view(const Sample* samples, const std::uint32_t* sums = nullptr) const {
    return {
        samples, sums, tiles.data(), lengths.data(), channel_size, signals, static_cast<std::uint32_t>(tiles.size())};
  }
};

// Prefix sums treble a set's size, and pay where a few channels are read many times over shifting ranges.
inline bool keeps_sums(std::size_t samples, bool derived) { return !derived && samples <= (std::size_t{1} << 26U); }

// One channel of the signals of one tile, as [position][lane], with zeros past each signal's end.
void fill_tile(const Signals& signals, std::size_t channel, std::size_t tile, int rows, Sample* samples);

// Every channel of every tile.
void fill_tiles(const Backend& backend, const Signals& signals, const TileLayout& layout, Sample* samples);

// Asking what is free takes longer than loading a small set.
void require_memory_if_large(const Backend& backend, const Memory& needed);

}  // namespace evopulse::np
