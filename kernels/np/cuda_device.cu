// The graphs' kernels, and their launches.
#include "kernels/cuda/runtime.cuh"
#include "kernels/np/gpu_pulse.hpp"

namespace evopulse::np {
namespace {

template <int Shape>
constexpr int kResidentThreads = kBlockShapes[Shape].resident_warps * kLanes;

template <int Shape>
__global__ void __launch_bounds__(kResidentThreads<Shape>, 1) pulse_kernel(const __grid_constant__ PulseLaunch launch) {
  extern __shared__ __align__(16) std::uint32_t shared[];
  const GpuJob& job = launch.jobs[blockIdx.x];
  const std::uint32_t group = launch.first_group + blockIdx.y;
  if (!PulseThread<Shape>::has_work(job, group)) return;
  PulseThread<Shape> thread(launch, job, group, shared, static_cast<int>(threadIdx.x));
  pulse_block(launch, job, [&](const auto& work) {
    work(thread);
    __syncthreads();
  });
}

__global__ void __launch_bounds__(kLoadThreads) load_kernel(const __grid_constant__ LoadLaunch launch) {
  load_thread(launch, blockIdx.x, blockIdx.y, static_cast<int>(threadIdx.x));
}

class CudaDevice final : public cuda::StreamDevice<GpuDevice> {
 public:
  using StreamDevice::StreamDevice;

  void launch(const PulseLaunch& launch) override {
    constexpr std::array kKernels{&pulse_kernel<0>, &pulse_kernel<1>, &pulse_kernel<2>, &pulse_kernel<3>};
    static_assert(kKernels.size() == kBlockShapes.size());
    const dim3 grid(launch.job_count, launch.groups);
    kKernels[launch.shape]<<<grid, launch.warps * kLanes, launch.shared_bytes, queue()>>>(launch);
    cuda::check(cudaGetLastError(), "starting to score programs");
  }

  void launch(const LoadLaunch& launch) override {
    load_kernel<<<dim3(launch.set.tile_count, launch.channels), kLoadThreads, 0, queue()>>>(launch);
    cuda::check(cudaGetLastError(), "starting to load signals");
  }
};

}  // namespace

std::unique_ptr<GpuDevice> make_cuda_device(int device) { return std::make_unique<CudaDevice>(device); }

}  // namespace evopulse::np
