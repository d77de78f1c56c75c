#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/backend.hpp>

#include "kernels/philox.hpp"
#include "kernels/portable.hpp"

// Where weights come from: a user's numbers, or a parent and a mutation.
namespace evopulse::ant {

// Eight weights: one 128-bit load, and what one block of random bits mutates. Inside the engine an ant is a row of
// octets, which holds its [source][unit] matrix and then padding that nothing reads.
inline constexpr int kOctet = 8;
struct alignas(16) Octet {
  std::int16_t weights[kOctet];
};
using Rows = std::vector<Octet>;

constexpr int octet_count(int hidden) { return divide_up(weight_count(hidden), kOctet); }

EVOPULSE_HD std::int16_t* weights_of(Octet* rows) { return reinterpret_cast<std::int16_t*>(rows); }
EVOPULSE_HD const std::int16_t* weights_of(const Octet* rows) { return reinterpret_cast<const std::int16_t*>(rows); }

EVOPULSE_HD int clamp_to_one(int value) { return std::min(std::max(value, -kOne), int{kOne}); }

template <class Weight>
EVOPULSE_HD bool is_weight(Weight value) {
  constexpr Weight kLimit = std::is_integral_v<Weight> ? kOne : 1;
  return (value >= -kLimit) & (value <= kLimit);
}

// Adding a number whose last place is one leaves the nearest whole number, ties to even, in the low bits.
EVOPULSE_HD std::int16_t to_1024ths(float value) { return std::bit_cast<std::int32_t>((value * kOne) + 0x1.8p23F); }
EVOPULSE_HD std::int16_t to_1024ths(double value) { return std::bit_cast<std::int64_t>((value * kOne) + 0x1.8p52); }
EVOPULSE_HD std::int16_t to_1024ths(std::int16_t value) { return value; }

// Moves a weight by up to `spread` either way, given 16 random bits.
EVOPULSE_HD int mutate(int weight, std::uint32_t bits, int spread) {
  return clamp_to_one(weight + static_cast<int>(bits * ((2 * spread) + 1) >> 16U) - spread);
}

// Whether a weight leads from a sense straight to an output.
EVOPULSE_HD bool is_direct_link(int weight, int hidden) {
  const int units = unit_count(hidden);
  return (weight >= hidden && weight < units) || (weight >= units + hidden && weight < 2 * units);
}

// What stays the same through one island's evolution.
struct Lineage {
  std::uint64_t key = 0;
  std::uint32_t population = 0;
  std::uint32_t survivors = 0;
  int spread = 0;  // the mutation factor, in 1024ths
  bool direct_links = true;

  bool operator==(const Lineage&) const = default;
};

// A generation, defined by its parents and its random numbers. Any child can be made again at any time, so the
// children themselves are never stored.
struct Brood {
  Lineage lineage;
  int hidden = 0;
  int generation = 1;
  const Octet* parents = nullptr;  // best first; the first generation has none, and is a mutation of zeros by up to one

  EVOPULSE_HD int spread() const { return generation == 1 ? kOne : lineage.spread; }

  EVOPULSE_HD std::uint32_t parent_of(std::uint32_t child) const {
    return std::uint64_t{child} * lineage.survivors / lineage.population;
  }

  EVOPULSE_HD const Octet* parent_row(std::uint32_t child) const {
    return generation == 1 ? nullptr : parents + (std::size_t{parent_of(child)} * octet_count(hidden));
  }

  // Octet `index` of a child, from that of its parent.
  EVOPULSE_HD Octet mutated(Octet octet, std::uint32_t child, int index) const {
    const RandomBlock bits = random_block(lineage.key, generation, child, index);
    for (int at = 0; at < kOctet; ++at) {
      const int weight = mutate(octet.weights[at], bits.v[at / 2] >> (at % 2 * 16) & 0xffffU, spread());
      octet.weights[at] = is_direct_link((index * kOctet) + at, hidden) && !lineage.direct_links ? 0 : weight;
    }
    return octet;
  }

  EVOPULSE_HD Octet octet(std::uint32_t child, int index) const {
    return mutated(generation == 1 ? Octet{} : parent_row(child)[index], child, index);
  }
};

// Writes the rows of the listed children, or of `count` children from `first` on. All but the reference use SIMD.
void breed(BackendKind kind, const Brood& brood, std::span<const std::uint32_t> children, Octet* rows);
void breed(BackendKind kind, const Brood& brood, std::uint32_t first, std::size_t count, Octet* rows);

void cut_direct_links(std::int16_t* weights, int hidden);

// Rounds whole ants into rows. Returns false if a value is no weight.
bool pack(std::span<const std::int16_t> weights, int hidden, Octet* rows);
bool pack(std::span<const float> weights, int hidden, Octet* rows);
bool pack(std::span<const double> weights, int hidden, Octet* rows);

// Copies whole ants out of their rows.
void unpack(const Octet* rows, int hidden, std::span<std::int16_t> weights);

}  // namespace evopulse::ant
