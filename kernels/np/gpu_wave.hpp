// Some of a batch's jobs on their way to the GPU: one copy, and a launch for each kind of block.
#pragma once

#include <span>
#include <vector>

#include "kernels/np/gpu.hpp"
#include "kernels/np/gpu_blocks.hpp"

namespace evopulse::np {

struct TargetView {
  const std::int32_t* values = nullptr;
  const std::int32_t* weights = nullptr;
};

// What is in the GPU's memory, by number.
struct Loaded {
  std::vector<TileView> sets;
  std::vector<TargetView> targets;
};

class Wave {
 public:
  explicit Wave(GpuDevice& device) : device_(&device), staging_(device, cuda::Place::pinned), inputs_(device) {}

  // `launch` says where the results go. The device must be waited for before the next call.
  void queue(const Backend& backend, std::span<const FlatChunk> chunks, const Loaded& loaded, PulseLaunch launch);

 private:
  struct Bin {
    std::uint32_t jobs = 0;
    std::uint32_t first_job = 0;
    std::uint32_t most_tiles = 0;
    bool uses_memory = false;
  };
  struct Seat {
    std::uint32_t kind;  // of block
    std::uint32_t rank;  // in its bin
  };
  struct ChunkStart {
    std::size_t job = 0;
    std::size_t op = 0;
    std::size_t number = 0;
  };

  void sort_into_bins(std::span<const FlatChunk> chunks, const Loaded& loaded);
  // Points the launch at the programs. Returns whether they suit the plain shape.
  bool upload(const Backend& backend, std::span<const FlatChunk> chunks, const Loaded& loaded, PulseLaunch& launch);
  void launch_bin(PulseLaunch launch, std::size_t kind, bool is_plain);

  GpuDevice* device_;
  cuda::DeviceArray<std::byte> staging_;
  cuda::DeviceArray<std::byte> inputs_;
  std::array<Bin, kBlockKinds> bins_;
  std::vector<Seat> seats_;
  std::vector<ChunkStart> starts_;  // one for each chunk, and one for the end
};

}  // namespace evopulse::np
