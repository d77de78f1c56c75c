#include "tests/ant/emulated_device.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "kernels/ant/gpu/small_threads.hpp"
#include "kernels/ant/gpu/walk_thread.hpp"

namespace evopulse::ant {
namespace {

constexpr int kRubbish = 0xa5;

template <class Network>
void emulate_walk(const WalkLaunch& launch) {
  if (launch.blocks == 0 || launch.terrain.shared_bytes > 48U << 10U) throw std::logic_error("an invalid launch");
  Rows shared(launch.terrain.shared_bytes / sizeof(Octet));
  auto* bytes = reinterpret_cast<std::uint8_t*>(shared.data());
  for (std::uint32_t block = launch.blocks; block-- > 0;) {
    std::fill_n(bytes, launch.terrain.shared_bytes, kRubbish);
    for (std::uint32_t thread = 0; thread < kBlockThreads; ++thread)
      load_tables(launch.terrain, {block, thread, bytes});
    for (std::uint32_t thread = 0; thread < kBlockThreads; ++thread)
      run_walk_thread<Network>(launch, {block, thread, bytes});
  }
}

class EmulatedDevice : public Device {
 public:
  std::shared_ptr<void> allocate(std::size_t bytes) override {
    const std::shared_ptr<std::byte[]> memory(new std::byte[bytes]);
    std::memset(memory.get(), kRubbish, bytes);
    allocations_.emplace_back(memory, bytes);
    return memory;
  }

  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override { return allocate(bytes); }

  bool holds(const void* address) override {
    return std::ranges::any_of(allocations_, [&](const auto& allocation) {
      const std::byte* start = allocation.first.lock().get();
      return start != nullptr && address >= start && address < start + allocation.second;
    });
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    const auto* first = static_cast<const std::byte*>(from);
    if (holds(from)) {
      queue_.emplace_back([=] { std::memcpy(to, from, bytes); });
    } else {
      queue_.emplace_back(
          [to, staged = std::vector(first, first + bytes)] { std::memcpy(to, staged.data(), staged.size()); });
    }
  }

  void fill(void* to, std::uint8_t byte, std::size_t bytes) override {
    queue_.emplace_back([=] { std::memset(to, byte, bytes); });
  }

  void launch(const WalkLaunch& launch) override {
    void (*walk)(const WalkLaunch&) = nullptr;
    with_network(launch.hidden, [&](auto network) { walk = emulate_walk<typename decltype(network)::type>; });
    queue_.emplace_back([launch, walk] { walk(launch); });
  }

  void launch(const KeepLaunch& launch) override {
    queue_.emplace_back([launch] {
      for (std::uint64_t thread = 0; thread < launch.threads(); ++thread) run_keep_thread(launch, thread);
    });
  }

  void launch(const PackLaunch& launch) override {
    queue_.emplace_back([launch] {
      for (std::uint64_t thread = launch.threads(); thread-- > 0;) {
        *launch.first_fault = std::min(*launch.first_fault, run_pack_thread(launch, thread));
      }
    });
  }

  void sort(std::uint64_t*& keys, std::uint64_t*& spare, std::uint64_t count, int first_bit, int end_bit) override {
    queue_.emplace_back([=, from = keys, to = spare] {
      std::multimap<std::uint64_t, std::uint64_t> sorted;
      for (const std::uint64_t key : std::span(from, count)) {
        sorted.emplace(key << (64 - end_bit) >> (64 - end_bit + first_bit), key);
      }
      std::ranges::transform(sorted, to, [](const auto& entry) { return entry.second; });
      std::fill_n(from, count, kRubbish);
    });
    std::swap(keys, spare);
  }

  void wait() override {
    for (const auto& work : std::exchange(queue_, {})) work();
  }

  void wait_for_default_stream() override {}

 private:
  std::vector<std::pair<std::weak_ptr<std::byte[]>, std::size_t>> allocations_;
  std::vector<std::function<void()>> queue_;
};

}  // namespace

std::shared_ptr<Device> make_emulated_device() { return std::make_shared<EmulatedDevice>(); }

}  // namespace evopulse::ant
