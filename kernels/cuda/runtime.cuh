#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include <evopulse/error.hpp>

namespace evopulse::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  const std::string message = std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw CapacityError(message);
  throw CudaError(message);
}

// A queue of work on one GPU.
class Stream {
 public:
  explicit Stream(int device) : device_(device) {
    select_device();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    stream_.reset(stream);
  }

  // The current device belongs to the thread, so every entry from the host calls this first.
  void select_device() const { check(cudaSetDevice(device_), "selecting the GPU"); }

  cudaStream_t get() const { return stream_.get(); }

  void wait() const { check(cudaStreamSynchronize(get()), "running a kernel"); }

  int attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, device_), "asking about the GPU");
    return value;
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  int device_;
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

// Uninitialised device memory that only grows. Unlike a Thrust vector, it copies on a stream and launches no fill.
template <class Item>
class Buffer {
 public:
  Item* data() const { return items_.get(); }

  // Makes room for `count` items. Growing loses the contents.
  Item* reserve(std::size_t count) {
    if (count > capacity_) {
      items_.reset();
      capacity_ = 0;
      Item* items = nullptr;
      check(cudaMalloc(&items, count * sizeof(Item)), "allocating device memory");
      items_.reset(items);
      capacity_ = count;
    }
    return data();
  }

  Item* zero(std::size_t count, const Stream& stream) {
    if (count > 0) check(cudaMemsetAsync(reserve(count), 0, count * sizeof(Item), stream.get()), "clearing memory");
    return data();
  }

  Item* upload(std::span<const Item> items, const Stream& stream) {
    copy(reserve(items.size()), items.data(), items.size(), stream);
    return data();
  }

  // The items have arrived once `stream.wait()` returns.
  void download(std::span<Item> items, const Stream& stream, std::size_t first = 0) const {
    copy(items.data(), data() + first, items.size(), stream);
  }

  // Between any two places, on the host or the device.
  static void copy(Item* to, const Item* from, std::size_t count, const Stream& stream) {
    if (count > 0) check(cudaMemcpyAsync(to, from, count * sizeof(Item), cudaMemcpyDefault, stream.get()), "copying");
  }

 private:
  struct Free {
    void operator()(Item* items) const { cudaFree(items); }
  };
  std::unique_ptr<Item, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace evopulse::cuda
