// What the pulse kernel needs of CUDA, each with its meaning for threads that the host runs one after another.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <evopulse/np/evaluator.hpp>

#include "kernels/np/tiles.hpp"

#ifdef __CUDACC__
#define EVOPULSE_OUT_OF_LINE static __host__ __device__ __noinline__
#else
#define EVOPULSE_OUT_OF_LINE inline
#endif

namespace evopulse::np {

EVOPULSE_HD void add_atomically(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(word, value);
#else
  *word += value;
#endif
}

EVOPULSE_HD void raise_atomically(std::uint32_t* word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(word, value);
#else
  *word = std::max(*word, value);
#endif
}

// All lanes of the warp must call this together.
EVOPULSE_HD void add_across_warp(std::int64_t* total, std::int64_t part, [[maybe_unused]] int lane) {
#ifdef __CUDA_ARCH__
  for (int distance = kLanes / 2; distance > 0; distance /= 2) part += __shfl_down_sync(~0U, part, distance);
  if (lane == 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), static_cast<unsigned long long>(part));
#else
  *total += part;
#endif
}

EVOPULSE_HD void add_across_warp(Moments* total, const Moments& part, int lane) {
  add_across_warp(&total->wr, part.wr, lane);
  add_across_warp(&total->wrr, part.wrr, lane);
  add_across_warp(&total->wry, part.wry, lane);
}

// rules::saturate for a value that is not NaN. Such floats order as their bits do, so Hopper takes one instruction.
EVOPULSE_HD float saturate_number(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  constexpr auto kMost = std::bit_cast<std::int32_t>(kMaxValue);
#if __CUDA_ARCH__ >= 900
  return std::bit_cast<float>(__vimin_s32_relu(bits, kMost));
#else
  return std::bit_cast<float>(std::clamp(bits, 0, int{kMost}));
#endif
}

// `wanted ? x * y : x`, which the compiler would make a branch of.
EVOPULSE_HD float product_if(bool wanted, float x, float y) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p mul.rn.f32 %0, %0, %1; }" : "+f"(x) : "f"(y), "r"(int{wanted}));
  return x;
#else
  return wanted ? x * y : x;
#endif
}

// Hides how a value was made, or the compiler would make it again in every pulse to spare a register.
EVOPULSE_HD int kept_in_register(int value, [[maybe_unused]] int lane) {
#ifdef __CUDA_ARCH__
  return __shfl_sync(~0U, value, lane);
#else
  return value;
#endif
}

// A pointer that was itself loaded could point anywhere, and loads through it would be slower.
template <class Item>
EVOPULSE_HD const Item* in_global_memory(const Item* pointer) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(pointer));
#endif
  return pointer;
}

// Tells the compiler that a value is the same in all lanes, so that a branch on it cannot diverge.
EVOPULSE_HD int same_in_warp(int value) {
#ifdef __CUDA_ARCH__
  return __shfl_sync(~0U, value, 0);
#else
  return value;
#endif
}

}  // namespace evopulse::np
