// A GpuDevice that runs the kernels' own bodies on the host, thread by thread between the barriers.
#pragma once

#include "kernels/np/gpu.hpp"

namespace evopulse::np::test_cases {

// A race inside a phase gives a wrong result in one of the two orders of the threads.
enum class ThreadOrder { kRising, kFalling };

std::unique_ptr<GpuDevice> make_host_device(ThreadOrder order);

inline Evaluator evaluator_on(std::unique_ptr<GpuDevice> device) {
  const Backend host({.kind = BackendKind::cpu, .threads = 2});
  return {host, make_gpu_scorer(host, std::move(device))};
}

inline Evaluator emulated_gpu(ThreadOrder order) { return evaluator_on(make_host_device(order)); }

}  // namespace evopulse::np::test_cases
