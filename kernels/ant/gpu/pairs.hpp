#pragma once

#include <cstdint>

#include "kernels/portable.hpp"

// Two 16-bit numbers in a register. Hopper does each operation in one instruction; older GPUs and the host take the
// halves in turn.
namespace evopulse::ant::pairs {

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
  asm("max.u16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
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

// The high half of one pair, and the low half of another.
EVOPULSE_HD std::uint32_t splice(std::uint32_t high, std::uint32_t low) {
#ifdef __CUDA_ARCH__
  return __byte_perm(high, low, 0x3254);
#else
  return join(high >> 16U, low);
#endif
}

// Hides how a pair was made, or the compiler would make it again in every step.
EVOPULSE_HD std::uint32_t settled(std::uint32_t pair) {
#ifdef __CUDA_ARCH__
  return __shfl_sync(__activemask(), pair, threadIdx.x % warpSize);
#else
  return pair;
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

}  // namespace evopulse::ant::pairs
