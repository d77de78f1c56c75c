// How a thread of the pulse kernel computes one op for its lane of each tile.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/np/gpu.hpp"
#include "kernels/np/gpu_warp.hpp"
#include "kernels/np/primitives.hpp"

namespace evopulse::np {

template <int Tiles>
struct alignas(sizeof(float) * Tiles) TileValues {
  std::array<float, Tiles> of;
};

// ADD, SUBTRACT and MULTIPLY with no branch between them: `sign` is 1, -1 and 0. A product with a sign is exact, so
// fusing it changes nothing.
template <int Tiles>
EVOPULSE_HD TileValues<Tiles> arithmetic(float sign, const TileValues<Tiles> a, const TileValues<Tiles> b) {
  TileValues<Tiles> result;
  EVOPULSE_UNROLL
  for (int k = 0; k < Tiles; ++k) {
    const float sum = fmaf(sign, b.of[k], a.of[k]);
    result.of[k] = saturate_number(product_if(sign == 0, sum, b.of[k]));
  }
  return result;
}

EVOPULSE_HD rules::Reading tile_reading(const Sample* samples, int length, float a, float b = 0, float c = 0,
                                        float pulse = 0, float cell = 0) {
  rules::Reading at = rules::reading_of(in_global_memory(samples), length, a, b, c, pulse, cell);
  at.stride = kLanes;
  return at;
}

EVOPULSE_OUT_OF_LINE float general_value(int function, float a, float b, float c, float d, const Sample* samples,
                                         int length, float pulse, float cell) {
  const rules::Reading at = tile_reading(samples, length, a, b, c, pulse, cell);
  float value = 0;
  rules::visit_primitive(function, [&]<int Id>() { value = rules::value_of<Id>(a, b, c, d, at); });
  return value;
}

struct SummedReading : rules::Reading {
  std::uint32_t sum;
};

EVOPULSE_HD std::uint32_t range_sum(const SummedReading* at) { return at->sum; }

// A thread's signals and their memories. A channel is given as its first row. Samples and their means need no
// saturating.
template <int Tiles>
class ThreadLanes {
 public:
  using Values = TileValues<Tiles>;

  std::uint32_t* shared;
  int lane;

  EVOPULSE_HD ThreadLanes(const TileView& set, std::uint32_t first_tile, std::uint32_t* shared_words,
                          const SharedLayout& layout, int lane_of_warp)
      : shared(shared_words),
        lane(lane_of_warp),
        samples_(set.samples + lane),
        sums_(set.sums != nullptr ? set.sums + lane : nullptr),
        cells_(shared + layout.cells + lane) {
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      const std::uint32_t tile = std::min(first_tile + k, set.tile_count - 1);
      rows_[k] = set.tiles[tile].start / kLanes;
      lengths_[k] = set.lengths[(tile * kLanes) + lane];
    }
  }

  EVOPULSE_HD Values& values_at(int word) const { return *reinterpret_cast<Values*>(shared + word); }

  EVOPULSE_HD Values point(std::uint32_t channel, const Values a) const {
    Values result;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      rules::Reading at = tile_reading(samples_, lengths_[k], a.of[k]);
      at.samples = row_of(samples_, channel, k, at.position);  // one 64-bit sum in place of two
      at.position = 0;
      result.of[k] = rules::unsaturated<rules::kIdPOINT>(a.of[k], 0, 0, 0, at);
    }
    return result;
  }

  // All loads come first, since a division may branch, and would make each wait for the one before.
  EVOPULSE_HD Values average(std::uint32_t channel, const Values a, const Values b) const {
    std::array<SummedReading, Tiles> at;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      const rules::Reading range = tile_reading(samples_, lengths_[k], a.of[k], b.of[k]);
      at[k] = {range, *row_of(sums_, channel, k, range.first + range.count) - *row_of(sums_, channel, k, range.first)};
    }
    Values result;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) result.of[k] = rules::unsaturated<rules::kIdAVERAGE>(a.of[k], b.of[k], 0, 0, at[k]);
    return result;
  }

  // The operands are given as words, and loaded a tile at a time, since a call leaves few registers free.
  EVOPULSE_HD Values general(int function, std::uint32_t channel, const std::array<int, kMaxInputs>& words, int pulse,
                             bool has_memory) const {
    Values result;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      const auto operand = [&](int index) { return values_at(words[index]).of[k]; };
      const float cell = has_memory ? content_of(rules::cell_of(operand(0)), k) : 0;
      result.of[k] = general_value(function, operand(0), operand(1), operand(2), operand(3),
                                   row_of(samples_, channel, k, 0), lengths_[k], static_cast<float>(pulse), cell);
    }
    return result;
  }

  EVOPULSE_HD Values read(const Values addresses) const {
    Values result;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) result.of[k] = content_of(rules::cell_of(addresses.of[k]), k);
    return result;
  }

  // WRITEs in different warps may name one cell. Each claims it before the barrier, and the winner stores after it.
  // Returns the cells, 8 bits for each tile.
  EVOPULSE_HD std::uint32_t claim_cells(const Values addresses, std::uint32_t claim) const {
    std::uint32_t cells = 0;
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      const int cell = rules::cell_of(addresses.of[k]);
      cells |= cell << (8 * k);
      raise_atomically(claim_on(cell, k), claim);
    }
    return cells;
  }

  EVOPULSE_HD void store_if_claimed(std::uint32_t cells, const Values& values, std::uint32_t claim) const {
    EVOPULSE_UNROLL
    for (int k = 0; k < Tiles; ++k) {
      const int cell = (cells >> (8 * k)) & 0xFF;
      if (*claim_on(cell, k) == claim) content_of(cell, k) = values.of[k];
    }
  }

 private:
  template <class Item>
  EVOPULSE_HD const Item* row_of(const Item* items, std::uint32_t channel, int k, std::uint32_t position) const {
    return in_global_memory(items + (std::size_t{channel + rows_[k] + position} * kLanes));
  }
  EVOPULSE_HD std::uint32_t* word_of(int cell, int k) const { return cells_ + (((cell * Tiles) + k) * kLanes); }
  EVOPULSE_HD float& content_of(int cell, int k) const { return *reinterpret_cast<float*>(word_of(cell, k)); }
  EVOPULSE_HD std::uint32_t* claim_on(int cell, int k) const { return word_of(kMemoryCells + cell, k); }

  const Sample* samples_;
  const std::uint32_t* sums_;
  std::uint32_t* cells_;
  std::array<std::uint32_t, Tiles> rows_;
  std::array<int, Tiles> lengths_;
};

}  // namespace evopulse::np
