#include <cub/device/device_radix_sort.cuh>

#include "kernels/ant/gpu/device.hpp"
#include "kernels/ant/gpu/small_threads.hpp"
#include "kernels/ant/gpu/walk_thread.hpp"
#include "kernels/cuda/runtime.cuh"

namespace evopulse::ant {
namespace {

template <class Network>
__global__ void __launch_bounds__(kBlockThreads) walk_kernel(const WalkLaunch launch) {
  extern __shared__ Octet shared[];
  const WalkThread self{blockIdx.x, threadIdx.x, reinterpret_cast<std::uint8_t*>(shared)};
  load_tables(launch.terrain, self);
  __syncthreads();
  run_walk_thread<Network>(launch, self);
}

__device__ std::uint64_t thread_in_grid() { return (std::uint64_t{blockIdx.x} * kBlockThreads) + threadIdx.x; }

__global__ void __launch_bounds__(kBlockThreads) keep_kernel(const KeepLaunch launch) {
  for (std::uint64_t thread = thread_in_grid(); thread < launch.threads(); thread += gridDim.x * kBlockThreads) {
    run_keep_thread(launch, thread);
  }
}

__global__ void __launch_bounds__(kBlockThreads) pack_kernel(const PackLaunch launch) {
  for (std::uint64_t thread = thread_in_grid(); thread < launch.threads(); thread += gridDim.x * kBlockThreads) {
    const std::uint64_t fault = run_pack_thread(launch, thread);
    if (fault != kNoFault) atomicMin(reinterpret_cast<unsigned long long*>(launch.first_fault), fault);
  }
}

unsigned blocks_for(std::uint64_t threads) {
  constexpr std::uint64_t kMostBlocks = 1U << 20U;
  return std::min(divide_up<std::uint64_t>(threads, kBlockThreads), kMostBlocks);
}

class CudaDevice final : public cuda::StreamDevice<Device> {
 public:
  using StreamDevice::StreamDevice;

  void launch(const WalkLaunch& launch) override {
    with_network(launch.hidden, [&](auto network) { launch_walk<typename decltype(network)::type>(launch); });
    cuda::check(cudaGetLastError(), "starting the ants");
  }

  void launch(const KeepLaunch& launch) override {
    keep_kernel<<<blocks_for(launch.threads()), kBlockThreads, 0, queue()>>>(launch);
    cuda::check(cudaGetLastError(), "keeping the survivors");
  }

  void launch(const PackLaunch& launch) override {
    pack_kernel<<<blocks_for(launch.threads()), kBlockThreads, 0, queue()>>>(launch);
    cuda::check(cudaGetLastError(), "rounding weights");
  }

  void sort(std::uint64_t*& keys, std::uint64_t*& spare, std::uint64_t count, int first_bit, int end_bit) override {
    cub::DoubleBuffer<std::uint64_t> buffers(keys, spare);
    cudaStream_t stream = queue();
    std::size_t bytes = 0;
    const auto sort_with = [&](void* scratch) {
      cuda::check(cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, count, first_bit, end_bit, stream),
                  "ranking");
    };
    sort_with(nullptr);  // only asks for the size
    sort_with(sort_scratch_.reserve(std::max<std::size_t>(bytes, 1)));
    keys = buffers.Current();
    spare = buffers.Alternate();
  }

 private:
  template <class Network>
  void launch_walk(const WalkLaunch& launch) {
    walk_kernel<Network><<<launch.blocks, kBlockThreads, launch.terrain.shared_bytes, queue()>>>(launch);
  }

  DeviceArray<std::byte> sort_scratch_{*this};
};

}  // namespace

std::shared_ptr<Device> open_cuda_device(int index) { return std::make_shared<CudaDevice>(index); }

}  // namespace evopulse::ant
