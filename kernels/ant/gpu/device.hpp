#pragma once

#include <cstdint>
#include <memory>

#include <evopulse/backend.hpp>

#include "kernels/ant/gpu/launches.hpp"
#include "kernels/cuda/device.hpp"

namespace evopulse::ant {

using cuda::DeviceArray;

// A GPU with the ants' kernels, which are queued.
class Device : public cuda::Device {
 public:
  virtual void launch(const WalkLaunch& launch) = 0;
  virtual void launch(const KeepLaunch& launch) = 0;
  virtual void launch(const PackLaunch& launch) = 0;

  // A stable sort by the bits [first_bit, end_bit). It may swap the two buffers; the result is in `keys`.
  virtual void sort(std::uint64_t*& keys, std::uint64_t*& spare, std::uint64_t count, int first_bit, int end_bit) = 0;
};

// Null unless the backend is cuda.
std::shared_ptr<Device> open_device(const Backend& backend);

// Defined only in builds with CUDA.
std::shared_ptr<Device> open_cuda_device(int index);

}  // namespace evopulse::ant
