#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <evopulse/ant/trail.hpp>

#include "kernels/portable.hpp"

// Ants share the trail, and each keeps only a bit for each food. These tables lead from a cell to its bit.
namespace evopulse::ant {

// Numbers, from 1, the food that is near enough to be reached. Other cells have 0.
struct FoodNumbers {
  std::vector<std::uint32_t> of_cell;
  std::uint32_t count = 0;
};

FoodNumbers number_food(const Trail& trail);

// A perfect hash of a sparse trail, small enough for vector shuffles. A cell lies in the segment `cell >> shift`, and
// holds food if that segment owns the slot `(cell + offsets[segment]) % kSlots`.
struct FoodHash {
  static constexpr int kSegments = 64;
  static constexpr int kSlots = 256;
  static constexpr int kSlotsPerWord = 16;

  // The same entries twice, since AVX-512 picks 16-bit words and the other targets pick bytes.
  struct Table {
    alignas(64) std::array<std::uint16_t, kSlots> words{};
    std::array<std::uint8_t, kSlots> bytes{};

    void set(int index, int value) { words[index] = bytes[index] = value; }
  };

  Table offsets{};
  Table owners{};
  std::array<std::uint16_t, kSlots / kSlotsPerWord> taken{};  // a bit for each slot that has an owner
  int shift = 0;
  int slots = 0;  // those in use come first, and fill whole words
};

std::optional<FoodHash> hash_food(const FoodNumbers& numbers);

// What one ant has eaten, in memory that is all zeros between walks. It lists the words that it has touched, so that
// clearing costs no more than the walk did, however much food there is.
class Larder {
 public:
  static constexpr std::uint32_t words_for(std::uint32_t food) { return (food / 32) + 1; }
  static constexpr std::size_t size_for(std::uint32_t words) { return (2 * std::size_t{words}) + 1; }

  // The ants' larders are interleaved, `stride` apart.
  EVOPULSE_HD Larder(std::uint32_t* memory, std::uint32_t stride, std::uint32_t words)
      : memory_(memory), stride_(stride), words_(words) {}

  EVOPULSE_HD std::uint32_t word_of(std::uint32_t food) const { return at(food / 32); }

  // Whether the food is still there, given its word.
  static EVOPULSE_HD bool has(std::uint32_t word, std::uint32_t food) {
    return (~word >> (food % 32) & std::min(food, 1U)) != 0;
  }

  EVOPULSE_HD void eat(std::uint32_t food) {
    std::uint32_t& word = at(food / 32);
    if (word == 0) at(words_ + ++touched()) = food / 32;
    word |= 1U << (food % 32);
  }

  EVOPULSE_HD void clear() {
    for (std::uint32_t entry = touched(); entry > 0; --entry) {
      at(at(words_ + entry)) = 0;
      at(words_ + entry) = 0;
    }
    touched() = 0;
  }

 private:
  EVOPULSE_HD std::uint32_t& at(std::uint32_t index) const { return memory_[index * stride_]; }
  EVOPULSE_HD std::uint32_t& touched() const { return at(words_); }

  std::uint32_t* memory_;
  std::uint32_t stride_;
  std::uint32_t words_;
};

}  // namespace evopulse::ant
