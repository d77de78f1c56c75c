#include <map>
#include <mutex>
#include <string>
#include <tuple>

#include <evopulse/error.hpp>

#include "kernels/cuda/gpu.hpp"
#include "kernels/cuda/runtime.cuh"

namespace evopulse::cuda {
namespace {

struct Block {
  int device;
  Place place;
  std::size_t bytes;

  bool operator<(const Block& other) const {
    return std::tie(device, place, bytes) < std::tie(other.device, other.place, other.bytes);
  }
};

// Freed memory, kept for the next evaluator: the driver takes longer to pin and map than a small batch takes to score.
class Spares {
 public:
  // Null if none fits closely. Otherwise `block` takes its size.
  void* take(Block& block) {
    const std::scoped_lock lock(mutex_);
    const auto found = blocks_.lower_bound(block);
    if (found == blocks_.end() || Block{block.device, block.place, 2 * block.bytes} < found->first) return nullptr;
    block = found->first;
    bytes_ -= block.bytes;
    return blocks_.extract(found).mapped();
  }

  bool keep(const Block& block, void* memory) {
    const std::scoped_lock lock(mutex_);
    if (bytes_ + block.bytes > kMostBytes) return false;
    blocks_.emplace(block, memory);
    bytes_ += block.bytes;
    return true;
  }

 private:
  static constexpr std::size_t kMostBytes = 128U << 20U;

  std::mutex mutex_;
  std::multimap<Block, void*> blocks_;
  std::size_t bytes_ = 0;
};

// Never destroyed, since a user's static evaluator may be destroyed later.
Spares& spares() {
  static auto* const kSpares = new Spares;
  return *kSpares;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw CapacityError(message);
  throw CudaError(message);
}

std::shared_ptr<void> allocate_on(int device, std::size_t bytes, Place place) {
  Block block{device, place, bytes};
  void* memory = spares().take(block);
  if (memory != nullptr) {
    // As cudaFree would have: another library's kernel may still be reading a result that it was given.
    check(cudaDeviceSynchronize(), "running a kernel");
  } else if (place == Place::pinned) {
    check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  } else {
    check(cudaMalloc(&memory, bytes), "allocating device memory");
  }
  return {memory, [block](void* freed) {
            if (!spares().keep(block, freed)) block.place == Place::pinned ? cudaFreeHost(freed) : cudaFree(freed);
          }};
}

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
