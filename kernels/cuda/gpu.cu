#include "kernels/cuda/gpu.hpp"
#include "kernels/cuda/runtime.cuh"

namespace evopulse::cuda {

void find_gpus(Devices& found) {
  // Without a driver, the runtime's own message blames the driver's version.
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    found.why_no_gpu = "no NVIDIA driver is installed";
    return;
  }
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    found.why_no_gpu = cudaGetErrorString(status);
    return;
  }
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "asking about the GPU");
    found.gpus.push_back({properties.name, (properties.major * 10) + properties.minor, properties.multiProcessorCount,
                          properties.totalGlobalMem});
  }
}

std::uint64_t free_memory(int device) {
  start(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  return free;
}

void start(int device) { check(cudaSetDevice(device), "starting the GPU"); }

}  // namespace evopulse::cuda
