// A product is at most 2^45, so doubles hold the sum of a block of them exactly, fused or not.
#include <algorithm>

#include "kernels/np/readout.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/np/simd_readout.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::np::HWY_NAMESPACE {

void add_weighted_here(const WeighTask& task, std::span<std::int64_t> sums) {
  constexpr std::size_t kBlock = 128;
  const std::size_t taps = task.values.size();
  const std::size_t lanes = std::min(kWeighedAtOnce, task.signals - task.first);
  HWY_ALIGN_MAX double values[kBlock][kWeighedAtOnce] = {};
  for (std::size_t begin = 0; begin < taps; begin += kBlock) {
    const std::size_t count = std::min(kBlock, taps - begin);
    for (std::size_t tap = 0; tap < count; ++tap)
      std::copy_n(task.values[begin + tap] + task.first, lanes, values[tap]);
    for (std::size_t label = 0; label < sums.size() / task.signals; ++label) {
      HWY_ALIGN_MAX double totals[kWeighedAtOnce] = {};
      for (std::size_t tap = 0; tap < count; ++tap) {
        const double weight = task.weights[(label * taps) + begin + tap];
#pragma GCC unroll 32
        for (std::size_t lane = 0; lane < kWeighedAtOnce; ++lane) totals[lane] += weight * values[tap][lane];
      }
      std::int64_t* row = &sums[(label * task.signals) + task.first];
      for (std::size_t lane = 0; lane < lanes; ++lane) row[lane] += static_cast<std::int64_t>(totals[lane]);
    }
  }
}

}  // namespace evopulse::np::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse::np {

HWY_EXPORT(add_weighted_here);

void add_weighted(const WeighTask& task, std::span<std::int64_t> sums) {
  HWY_DYNAMIC_DISPATCH(add_weighted_here)(task, sums);
}

}  // namespace evopulse::np
#endif
