#pragma once

// Marks a function that both the host and the kernels call.
#ifdef __CUDACC__
#define EVOPULSE_HD __host__ __device__ __forceinline__
#else
#define EVOPULSE_HD inline __attribute__((always_inline))
#endif

// Unrolls the next loop in a kernel.
#ifdef __CUDA_ARCH__
#define EVOPULSE_UNROLL _Pragma("unroll")
#else
#define EVOPULSE_UNROLL
#endif

namespace evopulse {

template <class Count>
EVOPULSE_HD constexpr Count divide_up(Count count, Count divisor) {
  return (count + divisor - 1) / divisor;
}

template <class Count>
EVOPULSE_HD constexpr Count round_up(Count count, Count multiple) {
  return divide_up(count, multiple) * multiple;
}

}  // namespace evopulse
