#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <evopulse/backend.hpp>

#include "kernels/ant/gpu/launches.hpp"

namespace evopulse::ant {

// All that the ants ask of CUDA: memory, and one queue of copies and kernels. Everything above this is plain C++, which
// the tests also run against a stand-in that executes the same threads on the host.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
  virtual std::shared_ptr<void> allocate_pinned(std::size_t bytes) = 0;  // on the host
  virtual bool holds(const void* address) = 0;

  // These are queued. Host memory that is not pinned may change as soon as `copy` has been given it.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, std::uint8_t byte, std::size_t bytes) = 0;
  virtual void launch(const WalkLaunch& launch) = 0;
  virtual void launch(const KeepLaunch& launch) = 0;
  virtual void launch(const PackLaunch& launch) = 0;

  // A stable sort by the bits [first_bit, end_bit). It may swap the two buffers; the result is in `keys`.
  virtual void sort(std::uint64_t*& keys, std::uint64_t*& spare, std::uint64_t count, int first_bit, int end_bit) = 0;

  virtual void wait() = 0;
  virtual void wait_for_default_stream() = 0;
};

// Null unless the backend is cuda.
std::shared_ptr<Device> open_device(const Backend& backend);

// Defined only in builds with CUDA.
std::shared_ptr<Device> open_cuda_device(int index);

// Uninitialised device memory that only grows.
template <class Item>
class DeviceArray {
 public:
  explicit DeviceArray(Device& device) : device_(&device) {}

  Item* data() const { return static_cast<Item*>(memory_.get()); }
  std::size_t capacity() const { return capacity_; }

  // Growing loses the contents.
  Item* reserve(std::size_t count) {
    if (count > capacity_) {
      device_->wait();
      memory_.reset();
      capacity_ = 0;
      memory_ = device_->allocate(count * sizeof(Item));
      capacity_ = count;
    }
    return data();
  }

  void write(std::span<const Item> items, std::size_t first = 0) {
    if (!items.empty()) device_->copy(data() + first, items.data(), items.size_bytes());
  }

  Item* assign(std::span<const Item> items) {
    reserve(items.size());
    write(items);
    return data();
  }

  // Waits for the queue.
  void read(std::span<Item> items, std::size_t first = 0) const {
    if (!items.empty()) device_->copy(items.data(), data() + first, items.size_bytes());
    device_->wait();
  }

 private:
  Device* device_;
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace evopulse::ant
