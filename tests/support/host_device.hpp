#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "kernels/cuda/device.hpp"

namespace evopulse::test {

inline constexpr int kRubbish = 0x7b;  // fresh memory on a GPU holds anything

// All of a workload's Device but its kernels, on the host. Like the slowest GPU, it does nothing until it is waited
// for, so a missing wait or a buffer reused too early gives a wrong result.
template <class Interface>
class HostDevice : public Interface {
 public:
  std::shared_ptr<void> allocate(std::size_t bytes, cuda::Place /*place*/) final {
    std::shared_ptr<std::byte[]> memory(new std::byte[bytes]);
    std::memset(memory.get(), kRubbish, bytes);
    allocations_.emplace_back(memory, bytes);
    return memory;
  }

  bool holds(const void* address) final {
    return std::ranges::any_of(allocations_, [&](const auto& allocation) {
      const std::byte* start = allocation.first.lock().get();
      return start != nullptr && address >= start && address < start + allocation.second;
    });
  }

  void copy(void* to, const void* from, std::size_t bytes) final {
    if (bytes == 0) return;
    const auto* first = static_cast<const std::byte*>(from);
    if (holds(from)) return enqueue([=] { std::memcpy(to, from, bytes); });
    enqueue([to, staged = std::vector(first, first + bytes)] { std::memcpy(to, staged.data(), staged.size()); });
  }

  void fill(void* to, std::uint8_t byte, std::size_t bytes) final {
    if (bytes > 0) enqueue([=] { std::memset(to, byte, bytes); });
  }

  void wait() final {
    for (const auto& work : std::exchange(queue_, {})) work();
  }

  void wait_for_default_stream() final {}

 protected:
  void enqueue(std::function<void()> work) { queue_.push_back(std::move(work)); }

 private:
  std::vector<std::pair<std::weak_ptr<std::byte[]>, std::size_t>> allocations_;
  std::vector<std::function<void()>> queue_;
};

}  // namespace evopulse::test
