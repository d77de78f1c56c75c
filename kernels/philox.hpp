#pragma once

#include <cstdint>

#include "kernels/portable.hpp"

// Random123 would otherwise make its functions device-only, and pull in the x86 intrinsics.
#define R123_CUDA_DEVICE
#define R123_STATIC_INLINE static EVOPULSE_HD
#define R123_FORCE_INLINE(declaration) declaration
#define R123_USE_SSE 0
#ifdef __CUDACC__
#undef R123_CUDA_DEVICE
#define R123_CUDA_DEVICE __host__ __device__
#undef R123_STATIC_INLINE
#define R123_STATIC_INLINE static __forceinline__
#endif
#include <Random123/philox.h>

namespace evopulse {

using RandomBlock = philox4x32_ctr_t;

// 128 random bits, in `v[0]` to `v[3]`. `Random(key, generation, individual)` gives blocks 0, 1, 2, ... in turn.
EVOPULSE_HD RandomBlock random_block(std::uint64_t key, std::uint32_t generation, std::uint32_t individual,
                                     std::uint32_t block, std::uint32_t domain = 0) {
  return philox4x32_R(10, {{individual, generation, block, domain}},
                      {{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32U)}});
}

}  // namespace evopulse
