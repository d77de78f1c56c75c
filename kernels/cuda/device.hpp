#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace evopulse::cuda {

enum class Place : std::uint8_t { device, pinned };

// Memory on one GPU, and one queue of work. Each workload adds its kernels. Everything above this is plain C++, which
// the tests also run against a stand-in that executes the same threads on the host. Any thread may call, one at a time.
class Device {
 public:
  virtual ~Device() = default;

  // Uninitialised, and aligned for any vector load. It may outlive the Device.
  virtual std::shared_ptr<void> allocate(std::size_t bytes, Place place) = 0;
  virtual bool holds(const void* address) = 0;

  // These are queued. Host memory that is not pinned may change as soon as `copy` has been given it.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, std::uint8_t byte, std::size_t bytes) = 0;

  virtual void wait() = 0;
  // Other libraries hand over their arrays on CUDA's legacy default stream.
  virtual void wait_for_default_stream() = 0;
};

// Uninitialised memory that only grows. Unlike a Thrust vector, it copies on a queue and launches no fill.
template <class Item>
class DeviceArray {
 public:
  explicit DeviceArray(Device& device, Place place = Place::device) : device_(&device), place_(place) {}

  Item* data() const { return static_cast<Item*>(memory_.get()); }
  std::size_t capacity() const { return capacity_; }

  // Growing loses the contents.
  Item* reserve(std::size_t count) {
    if (count > capacity_) {
      if (memory_) device_->wait();
      memory_.reset();
      capacity_ = 0;
      memory_ = device_->allocate(count * sizeof(Item), place_);
      capacity_ = count;
    }
    return data();
  }

  void write(std::span<const Item> items, std::size_t first = 0) {
    device_->copy(data() + first, items.data(), items.size_bytes());
  }

  Item* assign(std::span<const Item> items) {
    reserve(items.size());
    write(items);
    return data();
  }

  // Waits for the queue.
  void read(std::span<Item> items, std::size_t first = 0) const {
    device_->copy(items.data(), data() + first, items.size_bytes());
    device_->wait();
  }

 private:
  Device* device_;
  Place place_;
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace evopulse::cuda
