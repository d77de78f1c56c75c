#pragma once

#include <cstdint>

#include "kernels/ant/gpu/network.hpp"

namespace evopulse::ant {

// The octets that hold one source's weights, in each size of WideNetwork.
constexpr int wide_octets(int hidden) { return unit_count(hidden) <= 5 * kOctet ? 5 : 9; }
// The scratch memory of one thread.
constexpr int scratch_octets(int hidden) {
  return hidden > kMostPackedHidden ? source_count(hidden) * wide_octets(hidden) : 0;
}

// A network whose weights are too many for registers. It keeps each unit's total input, and reads the weights of a
// source only when that source starts or stops firing. The outputs come first, then the hidden units, then padding.
template <int kOctets>
class WideNetwork {
 public:
  static constexpr int kStepsUnrolled = 1;
  static EVOPULSE_HD int hidden_size(int hidden) { return hidden; }

  EVOPULSE_HD WideNetwork(const Genes& genes, Octet* scratch) : weights_(scratch) {
    const int hidden = genes.brood.hidden;
    for (int index = 0; index < source_count(hidden) * kOctets; ++index) scratch[index] = {};
    for (int index = 0; index < octet_count(hidden); ++index) {
      PackedOctet some[1];
      genes.read(index, some);
      EVOPULSE_UNROLL
      for (int at = 0; at < kOctet; ++at) {
        const int source = ((index * kOctet) + at) / unit_count(hidden);
        const int unit = ((index * kOctet) + at + kOutputs) % unit_count(hidden);
        if (source < source_count(hidden)) weights_of(scratch)[(source * kUnits) + unit] = some[0][at];
      }
    }
  }

  EVOPULSE_HD void reset() {
    EVOPULSE_UNROLL
    for (int unit = 0; unit < kUnits; ++unit) states_[unit] = inputs_[unit] = 0;
    firing_ = 0;
    senses_ = 0;
  }

  EVOPULSE_HD Decision step(std::uint32_t food_ahead) {
    switch_sources(0, senses_, 1U << (food_ahead != 0 ? kFood : kNoFood));
    std::uint64_t firing = 0;
    EVOPULSE_UNROLL
    for (int hidden = 0; hidden < std::min(kUnits - kOutputs, int{kMostHidden}); ++hidden) {
      firing |= std::uint64_t{update(kOutputs + hidden)} << hidden;
    }
    switch_sources(kSenses, firing_, firing);
    const bool right = update(0);
    const bool left = update(1);
    const bool forward = update(2);
    if (right || left || forward) states_[0] = states_[1] = states_[2] = 0;
    return {right || left, right ? Decision::kRight : 0, forward && !right && !left};
  }

 private:
  static constexpr int kUnits = kOctets * kOctet;

  // Returns whether the unit fires.
  EVOPULSE_HD bool update(int unit) {
    states_[unit] = clamp_to_one(states_[unit] + inputs_[unit]);
    return states_[unit] >= kThreshold;
  }

  // Bit b stands for source `first + b`.
  EVOPULSE_HD void switch_sources(int first, std::uint64_t& active, std::uint64_t wanted) {
    for (std::uint64_t changed = active ^ wanted; changed != 0; changed &= changed - 1) {
#ifdef __CUDA_ARCH__
      const int bit = __ffsll(changed) - 1;
#else
      const int bit = std::countr_zero(changed);
#endif
      const int sign = (wanted >> bit & 1U) != 0 ? 1 : -1;
      EVOPULSE_UNROLL
      for (int index = 0; index < kOctets; ++index) {
        const Octet some = weights_[((first + bit) * kOctets) + index];
        EVOPULSE_UNROLL
        for (int at = 0; at < kOctet; ++at) inputs_[(index * kOctet) + at] += sign * some.weights[at];
      }
    }
    active = wanted;
  }

  const Octet* weights_;
  int states_[kUnits];
  int inputs_[kUnits];
  std::uint64_t firing_;
  std::uint64_t senses_;
};

}  // namespace evopulse::ant
