// All that the cuda backend asks of CUDA itself.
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

class DeviceBuffer final : public GpuDevice::Buffer {
 public:
  std::byte* reserve(std::size_t bytes) override { return buffer_.reserve(bytes); }

 private:
  cuda::Buffer<std::byte> buffer_;
};

class PinnedBuffer final : public GpuDevice::Buffer {
 public:
  std::byte* reserve(std::size_t bytes) override {
    if (bytes > capacity_) {
      bytes_.reset();
      capacity_ = 0;
      std::byte* memory = nullptr;
      cuda::check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
      bytes_.reset(memory);
      capacity_ = bytes;
    }
    return bytes_.get();
  }

 private:
  struct Free {
    void operator()(std::byte* memory) const { cudaFreeHost(memory); }
  };
  std::unique_ptr<std::byte, Free> bytes_;
  std::size_t capacity_ = 0;
};

class CudaDevice final : public GpuDevice {
 public:
  explicit CudaDevice(int device) : stream_(device) {}

  void select() override { stream_.select_device(); }
  std::unique_ptr<Buffer> device_buffer() override { return std::make_unique<DeviceBuffer>(); }
  std::unique_ptr<Buffer> pinned_buffer() override { return std::make_unique<PinnedBuffer>(); }
  void wait() override { stream_.wait(); }
  void wait_for_others() override { cuda::check(cudaStreamSynchronize(cudaStreamLegacy), "waiting for the signals"); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    cuda::Buffer<std::byte>::copy(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, stream_);
  }

  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) cuda::check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clearing memory");
  }

  void launch(const PulseLaunch& launch) override {
    constexpr std::array kKernels{&pulse_kernel<0>, &pulse_kernel<1>, &pulse_kernel<2>};
    static_assert(kKernels.size() == kBlockShapes.size());
    const dim3 grid(launch.job_count, launch.groups);
    kKernels[launch.shape]<<<grid, launch.warps * kLanes, launch.shared_bytes, stream_.get()>>>(launch);
    cuda::check(cudaGetLastError(), "starting to score programs");
  }

  void launch(const LoadLaunch& launch) override {
    load_kernel<<<dim3(launch.set.tile_count, launch.channels), kLoadThreads, 0, stream_.get()>>>(launch);
    cuda::check(cudaGetLastError(), "starting to load signals");
  }

 private:
  cuda::Stream stream_;
};

}  // namespace

std::unique_ptr<GpuDevice> make_cuda_device(int device) { return std::make_unique<CudaDevice>(device); }

}  // namespace evopulse::np
