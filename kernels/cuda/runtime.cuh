#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>

#include "kernels/cuda/device.hpp"

namespace evopulse::cuda {

void check(cudaError_t status, const char* doing);

// On the thread's current device, whose number this must be.
std::shared_ptr<void> allocate_on(int device, std::size_t bytes, Place place);

// All of a workload's Device but its kernels.
template <class Interface>
class StreamDevice : public Interface {
 public:
  explicit StreamDevice(int index) : index_(index) {
    select();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  std::shared_ptr<void> allocate(std::size_t bytes, Place place) final {
    select();
    return allocate_on(index_, bytes, place);
  }

  bool holds(const void* address) final {
    select();
    cudaPointerAttributes place{};
    check(cudaPointerGetAttributes(&place, address), "looking up an address");
    return place.type == cudaMemoryTypeManaged || (place.type == cudaMemoryTypeDevice && place.device == index_);
  }

  void copy(void* to, const void* from, std::size_t bytes) final {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, queue()), "copying");
  }

  void fill(void* to, std::uint8_t byte, std::size_t bytes) final {
    if (bytes > 0) check(cudaMemsetAsync(to, byte, bytes, queue()), "clearing memory");
  }

  void wait() final { check(cudaStreamSynchronize(queue()), "running a kernel"); }

  void wait_for_default_stream() final {
    select();
    check(cudaStreamSynchronize(cudaStreamLegacy), "waiting for an array");
  }

 protected:
  cudaStream_t queue() const {
    select();
    return stream_.get();
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };

  // The current device belongs to the thread, and a call may come from any.
  void select() const { check(cudaSetDevice(index_), "selecting the GPU"); }

  int index_;
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

}  // namespace evopulse::cuda
