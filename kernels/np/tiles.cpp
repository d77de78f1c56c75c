#include "kernels/np/tiles.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include <evopulse/error.hpp>

namespace evopulse::np {

void TileLayout::plan(std::size_t count, const std::function<std::size_t(std::size_t)>& length_of) {
  signals = static_cast<std::uint32_t>(count);
  tiles.resize(divide_up<std::size_t>(count, kLanes));
  lengths.resize(tiles.size() * kLanes);
  for (std::size_t lane = 0; lane < lengths.size(); ++lane) {
    lengths[lane] = static_cast<std::int32_t>(length_of(std::min(lane, count - 1)));
  }
  channel_size = 0;
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    const auto [shortest, longest] = std::ranges::minmax(std::span(lengths).subspan(tile * kLanes, kLanes));
    tiles[tile] = {static_cast<std::uint32_t>(channel_size), static_cast<std::uint16_t>(longest),
                   static_cast<std::uint16_t>(shortest)};
    channel_size += static_cast<std::size_t>(longest + 1) * kLanes;
  }
  if (channel_size > std::numeric_limits<std::uint32_t>::max()) {
    throw CapacityError("one set of signals may hold 4 billion samples in a channel: score it in parts");
  }
}

void fill_tile(const Signals& signals, std::size_t channel, std::size_t tile, int rows, Sample* samples) {
  std::array<std::span<const Sample>, kLanes> sources;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    sources[lane] = signals.channel(std::min((tile * kLanes) + lane, signals.size() - 1), channel);
  }
  // In blocks, so that the rows being written stay in the first-level cache.
  constexpr int kBlock = 256;
  for (int begin = 0; begin < rows; begin += kBlock) {
    const int end = std::min(begin + kBlock, rows);
    for (int lane = 0; lane < kLanes; ++lane) {
      const Sample* source = sources[lane].data();
      const int known = std::clamp(static_cast<int>(sources[lane].size()), begin, end);
#pragma GCC unroll 8
      for (int position = begin; position < known; ++position) samples[(position * kLanes) + lane] = source[position];
      for (int position = known; position < end; ++position) samples[(position * kLanes) + lane] = 0;
    }
  }
}

void fill_tiles(const Backend& backend, const Signals& signals, const TileLayout& layout, Sample* samples) {
  const std::size_t tiles = layout.tiles.size();
  backend.parallel_for(signals.channels * tiles, 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) {
      const Tile& tile = layout.tiles[item % tiles];
      fill_tile(signals, item / tiles, item % tiles, tile.longest + 1,
                samples + (item / tiles * layout.channel_size) + tile.start);
    }
  });
}

void require_memory_if_large(const Backend& backend, const Memory& needed) {
  constexpr std::uint64_t kLarge = std::uint64_t{1} << 27U;
  if (needed.host + needed.device >= kLarge) backend.require_memory(needed, "this batch of programs and signals");
}

}  // namespace evopulse::np
