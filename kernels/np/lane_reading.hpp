// The cpu backend works out what a primitive asks for all lanes of a tile at once, and then runs its body on each lane
// in a loop that the compiler vectorises. Here are the stored answers.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/np/tiles.hpp"

namespace evopulse::np {

template <class Item>
using PerLane = std::array<Item, kLanes>;

// A 32-bit sum, kept in two 16-bit lanes.
struct WideSums {
  PerLane<std::uint16_t> low, high;
};

// A sum of 32-bit products, with their halves summed apart.
struct ProductSums {
  WideSums low, high;
};

struct alignas(64) TileAnswers {
  PerLane<float> cell;
  PerLane<std::uint32_t> sum;
  PerLane<std::uint16_t> position, point, first, count, threshold, lowest, highest, peak, above, crossings, run;
  WideSums wide_sum, places;
  ProductSums squares, moment;
  const Sample* samples;
  const std::int32_t* lengths;
  float pulse;
};

struct LaneReading {
  const TileAnswers& tile;
  int lane;
};

EVOPULSE_HD std::uint32_t joined(const WideSums& sums, int lane) {
  return sums.low[lane] | (std::uint32_t{sums.high[lane]} << 16U);
}
EVOPULSE_HD std::uint64_t joined(const ProductSums& sums, int lane) {
  return joined(sums.low, lane) + (std::uint64_t{joined(sums.high, lane)} << 16U);
}

// The questions of rules.inc.
EVOPULSE_HD float pulse_number(const LaneReading* at) { return at->tile.pulse; }
EVOPULSE_HD float memory_cell(const LaneReading* at) { return at->tile.cell[at->lane]; }
EVOPULSE_HD std::int32_t signal_length(const LaneReading* at) { return at->tile.lengths[at->lane]; }
EVOPULSE_HD Sample signal_sample(const LaneReading* at, std::int32_t position) {
  return at->tile.samples[(position * kLanes) + at->lane];
}
EVOPULSE_HD Sample point_sample(const LaneReading* at) { return at->tile.point[at->lane]; }
EVOPULSE_HD std::int32_t range_first(const LaneReading* at) { return at->tile.first[at->lane]; }
EVOPULSE_HD std::int32_t range_count(const LaneReading* at) { return at->tile.count[at->lane]; }
EVOPULSE_HD Sample range_sample(const LaneReading* at, std::int32_t place) {
  return signal_sample(at, range_first(at) + place);
}
EVOPULSE_HD std::uint32_t range_sum(const LaneReading* at) { return at->tile.sum[at->lane]; }
EVOPULSE_HD std::uint64_t range_squares(const LaneReading* at) { return joined(at->tile.squares, at->lane); }
EVOPULSE_HD std::uint64_t range_moment(const LaneReading* at) { return joined(at->tile.moment, at->lane); }
EVOPULSE_HD Sample range_lowest(const LaneReading* at) { return at->tile.lowest[at->lane]; }
EVOPULSE_HD Sample range_highest(const LaneReading* at) { return at->tile.highest[at->lane]; }
EVOPULSE_HD std::uint16_t range_peak(const LaneReading* at) { return at->tile.peak[at->lane]; }
EVOPULSE_HD std::uint16_t range_above(const LaneReading* at) { return at->tile.above[at->lane]; }
EVOPULSE_HD std::uint32_t range_places(const LaneReading* at) { return joined(at->tile.places, at->lane); }
EVOPULSE_HD std::uint16_t range_crossings(const LaneReading* at) { return at->tile.crossings[at->lane]; }
EVOPULSE_HD std::uint16_t range_run(const LaneReading* at) { return at->tile.run[at->lane]; }

}  // namespace evopulse::np
