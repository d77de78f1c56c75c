#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/ant/gpu/network.hpp"
#include "kernels/ant/gpu/pairs.hpp"

namespace evopulse::ant {

// One ant's network in registers, two units to each: pairs of hidden units, then `forward` below the odd hidden unit
// if there is one, then `left` below `right`.
template <int kHidden>
class PackedNetwork {
 public:
  static constexpr int kStepsUnrolled = kHidden <= 8 ? 4 : 1;
  static EVOPULSE_HD int hidden_size(int /*hidden*/) { return kHidden; }

  EVOPULSE_HD PackedNetwork(const Genes& genes, Octet* /*scratch*/) {
    PackedOctet row[octet_count(kHidden)];
    genes.read(0, row);
    const auto weight = [&](int source, int unit) -> int {
      const int at = (source * unit_count(kHidden)) + unit;
      return unit == kNoUnit ? 0 : row[at / kOctet][at % kOctet];
    };
    EVOPULSE_UNROLL
    for (int pair = 0; pair < kPairs; ++pair) {
      const int high = high_unit(pair);
      const int low = low_unit(pair);
      no_food_[pair] = pairs::settled(pairs::join(weight(kNoFood, high), weight(kNoFood, low)));
      more_with_food_[pair] = pairs::settled(
          pairs::addend(weight(kFood, high) - weight(kNoFood, high), weight(kFood, low) - weight(kNoFood, low)));
      EVOPULSE_UNROLL
      for (int from = 0; from < kHidden; ++from) {
        minus_drive_[from][pair] =
            pairs::settled(-pairs::addend(weight(kSenses + from, high), weight(kSenses + from, low)));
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
    const bool turning = (turns & 0x80008000U) != 0;
    const bool walking = pairs::minus_top_bit<false>(walks) != 0;
    states_[kTurns] = turning || walking ? pairs::join(kRest, kRest) : turns;
    states_[kForward] = turning || walking ? pairs::splice(walks, kRest) : walks;
    return {turning, turns & Decision::kRight, walking && !turning};
  }

  std::uint32_t no_food_[kPairs];
  std::uint32_t more_with_food_[kPairs];
  std::uint32_t minus_drive_[std::max(kHidden, 1)][kPairs];
  std::uint32_t states_[kPairs];
};

}  // namespace evopulse::ant
