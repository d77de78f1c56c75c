#include "tests/ant/emulated_device.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "kernels/ant/gpu/small_threads.hpp"
#include "kernels/ant/gpu/walk_thread.hpp"
#include "tests/support/host_device.hpp"

namespace evopulse::ant {
namespace {

using test::kRubbish;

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

class EmulatedDevice : public test::HostDevice<Device> {
 public:
  void launch(const WalkLaunch& launch) override {
    void (*walk)(const WalkLaunch&) = nullptr;
    with_network(launch.hidden, [&](auto network) { walk = emulate_walk<typename decltype(network)::type>; });
    enqueue([launch, walk] { walk(launch); });
  }

  void launch(const KeepLaunch& launch) override {
    enqueue([launch] {
      for (std::uint64_t thread = 0; thread < launch.threads(); ++thread) run_keep_thread(launch, thread);
    });
  }

  void launch(const PackLaunch& launch) override {
    enqueue([launch] {
      for (std::uint64_t thread = launch.threads(); thread-- > 0;) {
        *launch.first_fault = std::min(*launch.first_fault, run_pack_thread(launch, thread));
      }
    });
  }

  void sort(std::uint64_t*& keys, std::uint64_t*& spare, std::uint64_t count, int first_bit, int end_bit) override {
    enqueue([=, from = keys, to = spare] {
      std::multimap<std::uint64_t, std::uint64_t> sorted;
      for (const std::uint64_t key : std::span(from, count)) {
        sorted.emplace(key << (64 - end_bit) >> (64 - end_bit + first_bit), key);
      }
      std::ranges::transform(sorted, to, [](const auto& entry) { return entry.second; });
      std::fill_n(from, count, kRubbish);
    });
    std::swap(keys, spare);
  }
};

}  // namespace

std::shared_ptr<Device> make_emulated_device() { return std::make_shared<EmulatedDevice>(); }

}  // namespace evopulse::ant
