#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/ant/breeding.hpp"
#include "kernels/portable.hpp"

#ifdef __CUDA_ARCH__
#define EVOPULSE_UNROLL _Pragma("unroll")
#else
#define EVOPULSE_UNROLL
#endif

namespace evopulse::ant {

// At most one is set.
struct Decision {
  bool right;
  bool left;
  bool forward;
};

// Two 16-bit numbers in a register. Hopper does each operation in one instruction; older GPUs and the host take the
// halves in turn.
namespace pairs {

EVOPULSE_HD constexpr std::uint32_t join(int high, int low) { return (high & 0xffffU) << 16U | (low & 0xffffU); }

// Adding this with a plain 32-bit add changes each half by its own number, while both stay within 0 to 65535.
EVOPULSE_HD constexpr std::uint32_t addend(int high, int low) {
  return (static_cast<std::uint32_t>(high) << 16U) + low;
}

template <class Operation>
EVOPULSE_HD std::uint32_t by_halves(std::uint32_t a, std::uint32_t b, Operation operation) {
  return join(operation(a >> 16U, b >> 16U), operation(a & 0xffffU, b & 0xffffU));
}

EVOPULSE_HD std::uint32_t add(std::uint32_t a, std::uint32_t b) {
  return by_halves(a, b, [](std::uint32_t x, std::uint32_t y) { return x + y; });
}

EVOPULSE_HD std::uint32_t max(std::uint32_t a, std::uint32_t b) {
#if __CUDA_ARCH__ >= 900
  return __vimax3_u16x2(a, b, b);
#else
  return by_halves(a, b, [](std::uint32_t x, std::uint32_t y) { return x > y ? x : y; });
#endif
}

EVOPULSE_HD std::uint32_t add_then_max(std::uint32_t a, std::uint32_t b, std::uint32_t floor) {
#if __CUDA_ARCH__ >= 900
  return __viaddmax_u16x2(a, b, floor);
#else
  return max(add(a, b), floor);
#endif
}

EVOPULSE_HD std::uint32_t add_then_min(std::uint32_t a, std::uint32_t b, std::uint32_t ceiling) {
#if __CUDA_ARCH__ >= 900
  return __viaddmin_u16x2(a, b, ceiling);
#else
  return by_halves(add(a, b), ceiling, [](std::uint32_t x, std::uint32_t y) { return x < y ? x : y; });
#endif
}

// -1 if the top bit of the half is set, or else 0. In PTX, the compiler cannot see that a product with this is a
// choice, so the product stays on the multiply pipe and leaves the integer pipe free.
template <bool kHigh>
EVOPULSE_HD std::uint32_t minus_top_bit(std::uint32_t pair) {
#ifdef __CUDA_ARCH__
  std::uint32_t spread = 0;  // a selector of 8 + b repeats the sign of byte b
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(spread) : "r"(pair), "n"(kHigh ? 0xbbbb : 0x9999));
  return spread;
#else
  return -(pair >> (kHigh ? 31U : 15U) & 1U);
#endif
}

}  // namespace pairs

inline constexpr int kMostPackedHidden = 16;

// One ant's network in registers, two units to each: pairs of hidden units, then `forward` below the odd hidden unit
// if there is one, then `left` below `right`.
template <int kHidden>
class PackedNetwork {
 public:
  static constexpr int kStepsUnrolled = kHidden <= 8 ? 4 : 1;
  static EVOPULSE_HD int hidden_size(int /*hidden*/) { return kHidden; }

  // `octet(i)` gives octet i of the ant's row.
  template <class Octets>
  EVOPULSE_HD explicit PackedNetwork(const Octets& octet) {
    Octet row[octet_count(kHidden)];
    EVOPULSE_UNROLL
    for (int index = 0; index < octet_count(kHidden); ++index) row[index] = octet(index);
    const auto weight = [&](int source, int unit) -> int {
      const int at = (source * unit_count(kHidden)) + unit;
      return unit == kNoUnit ? 0 : row[at / kOctet].weights[at % kOctet];
    };
    EVOPULSE_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) {
      const int high = high_unit(pair);
      const int low = low_unit(pair);
      no_food_[pair] = pairs::join(weight(kNoFood, high), weight(kNoFood, low));
      more_with_food_[pair] =
          pairs::addend(weight(kFood, high) - weight(kNoFood, high), weight(kFood, low) - weight(kNoFood, low));
      EVOPULSE_UNROLL
      for (int from = 0; from < kHidden; ++from) {
        minus_drive_[from][pair] = -pairs::addend(weight(kSenses + from, high), weight(kSenses + from, low));
      }
    }
  }

  EVOPULSE_HD void reset() {
    EVOPULSE_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) states_[pair] = pairs::join(kRest, kRest);
  }

  // `food_ahead` is 0 or 1.
  EVOPULSE_HD Decision step(std::uint32_t food_ahead) {
    EVOPULSE_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) states_[pair] += more_with_food_[pair] * food_ahead;

    std::uint32_t minus_firing[kHidden + 2];
    EVOPULSE_UNROLL
    for (int pair = 0; pair < kPairsWithHidden; ++pair) {
      const bool holds_output = pair == kForward;  // which is clamped later
      const std::uint32_t capped =
          pairs::add_then_min(states_[pair], no_food_[pair], pairs::join(kCeiling, holds_output ? 0xffff : kCeiling));
      states_[pair] = pairs::max(capped, pairs::join(kFloor, holds_output ? 0 : kFloor));
      minus_firing[2 * pair] = pairs::minus_top_bit<true>(capped);
      minus_firing[(2 * pair) + 1] = pairs::minus_top_bit<false>(capped);
    }

    // One pass feeds the outputs of this step and the hidden units of the next.
    EVOPULSE_UNROLL
    for (int from = 0; from != kHidden; ++from) {
      EVOPULSE_UNROLL
      for (int pair = 0; pair < kPairs; ++pair) states_[pair] += minus_drive_[from][pair] * minus_firing[from];
    }
    return decide();
  }

 private:
  static constexpr bool kIsOdd = kHidden % 2 == 1;
  static constexpr int kForward = kHidden / 2;
  static constexpr int kTurns = kForward + 1;
  static constexpr int kPairs = kTurns + 1;
  static constexpr int kPairsWithHidden = divide_up(kHidden, 2);
  static constexpr int kNoUnit = -1;

  // A half holds kRest + state, so that its top bit says whether the unit fires.
  static constexpr int kRest = 0x8000 - kThreshold;
  static constexpr int kFloor = kRest - kOne;
  static constexpr int kCeiling = kRest + kOne;
  static_assert((kHidden + 3) * kOne <= kRest, "a sum must stay within its half");

  static EVOPULSE_HD constexpr int high_unit(int pair) {
    if (pair == kTurns) return kHidden + static_cast<int>(Action::right);
    return pair < kPairsWithHidden ? 2 * pair : kNoUnit;
  }

  static EVOPULSE_HD constexpr int low_unit(int pair) {
    if (pair < kForward) return (2 * pair) + 1;
    return kHidden + static_cast<int>(pair == kForward ? Action::forward : Action::left);
  }

  // Outputs need no upper clamp: one that high fires, and returns to rest.
  EVOPULSE_HD Decision decide() {
    const std::uint32_t turns = pairs::add_then_max(states_[kTurns], no_food_[kTurns], pairs::join(kFloor, kFloor));
    const std::uint32_t walks = kIsOdd ? pairs::max(states_[kForward], kFloor)
                                       : pairs::add_then_max(states_[kForward], no_food_[kForward], kFloor);
    const bool right = static_cast<std::int32_t>(turns) < 0;
    const bool turning = (turns & 0x80008000U) != 0;
    const bool walking = (walks & 0x8000U) != 0;
    states_[kTurns] = turning || walking ? pairs::join(kRest, kRest) : turns;
    states_[kForward] = turning || walking ? (walks & 0xffff0000U) | kRest : walks;
    return {right, turning && !right, walking && !turning};
  }

  std::uint32_t no_food_[kPairs];
  std::uint32_t more_with_food_[kPairs];
  std::uint32_t minus_drive_[std::max(kHidden, 1)][kPairs];
  std::uint32_t states_[kPairs];
};

}  // namespace evopulse::ant
