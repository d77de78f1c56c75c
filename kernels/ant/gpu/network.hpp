#pragma once

#include <bit>
#include <cstdint>

#include "kernels/ant/breeding.hpp"
#include "kernels/portable.hpp"

// What the GPU's two kinds of network share. Each is made from Genes, and its `step` gives a Decision.
namespace evopulse::ant {

inline constexpr int kMostPackedHidden = 16;

// An octet in four registers, where its 16-bit numbers would take eight.
struct alignas(Octet) PackedOctet {
  std::uint32_t pairs[kOctet / 2];

  EVOPULSE_HD int operator[](int at) const { return static_cast<std::int16_t>(pairs[at / 2] >> (at % 2 * 16)); }
};

EVOPULSE_HD PackedOctet load_packed(const Octet* octet) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const PackedOctet*>(octet);
#else
  return std::bit_cast<PackedOctet>(*octet);
#endif
}

// Where a thread finds its ant.
struct Genes {
  const Octet* row;  // the ant itself, or its parent; null for zeros
  bool is_bred;
  Brood brood;
  std::uint32_t child;

  // All the loads go out before any is needed.
  template <int kCount>
  EVOPULSE_HD void read(int first, PackedOctet (&octets)[kCount]) const {
    EVOPULSE_UNROLL
    for (int at = 0; at < kCount; ++at) octets[at] = row != nullptr ? load_packed(row + first + at) : PackedOctet{};
    if (!is_bred) return;
    EVOPULSE_UNROLL
    for (int at = 0; at < kCount; ++at) {
      octets[at] = std::bit_cast<PackedOctet>(brood.mutated(std::bit_cast<Octet>(octets[at]), child, first + at));
    }
  }
};

// The ant turns, or goes forward, or neither.
struct Decision {
  static constexpr std::uint32_t kRight = 1U << 31U;

  bool turns;
  std::uint32_t side;  // kRight for a right turn, or else 0
  bool forward;
};

}  // namespace evopulse::ant
