#include "tests/np_kernels/host_device.hpp"

#include <cstring>
#include <stdexcept>

#include "kernels/np/gpu_pulse.hpp"
#include "tests/support/host_device.hpp"

namespace evopulse::np::test_cases {
namespace {

using test::kRubbish;

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

class EmulatedGpu final : public test::HostDevice<GpuDevice> {
 public:
  explicit EmulatedGpu(ThreadOrder order) : order_(order) {}

  void launch(const PulseLaunch& launch) override {
    enqueue([this, launch] { run(launch); });
  }
  void launch(const LoadLaunch& launch) override {
    enqueue([launch] { run(launch); });
  }

 private:
  void run(const PulseLaunch& launch) const {
    require(launch.job_count >= 1 && launch.groups >= 1 && launch.groups <= 65535, "a grid that CUDA refuses");
    require(launch.warps >= 1 && launch.warps <= kBlockShapes.at(launch.shape).most_warps, "past the launch bounds");
    require(launch.shared_bytes <= 48 * 1024, "more shared memory than every GPU grants");
    constexpr std::array kBlocks{&EmulatedGpu::run_block<0>, &EmulatedGpu::run_block<1>, &EmulatedGpu::run_block<2>,
                                 &EmulatedGpu::run_block<3>};
    for (std::uint32_t y = 0; y < launch.groups; ++y) {
      for (std::uint32_t x = 0; x < launch.job_count; ++x) {
        (this->*kBlocks.at(launch.shape))(launch, launch.jobs[x], launch.first_group + y);
      }
    }
  }

  static void run(const LoadLaunch& launch) {
    require(launch.set.tile_count >= 1 && launch.channels >= 1 && launch.channels <= 65535, "a grid that CUDA refuses");
    for (std::uint32_t block = 0; block < launch.set.tile_count * launch.channels; ++block) {
      for (int thread = 0; thread < kLoadThreads; ++thread) {
        load_thread(launch, block / launch.channels, block % launch.channels, thread);
      }
    }
  }

  template <int Shape>
  void run_block(const PulseLaunch& launch, const GpuJob& job, std::uint32_t group) const {
    if (!PulseThread<Shape>::has_work(job, group)) return;
    constexpr std::size_t kGuard = 16 * 1024;
    LineBuffer<std::byte> shared;
    std::memset(shared.reserve(launch.shared_bytes + kGuard), kRubbish, launch.shared_bytes + kGuard);
    std::vector<PulseThread<Shape>> threads;
    const int count = launch.warps * kLanes;
    threads.reserve(count);
    for (int turn = 0; turn < count; ++turn) {
      threads.emplace_back(launch, job, group, shared.data(), order_ == ThreadOrder::kRising ? turn : count - 1 - turn);
    }
    pulse_block(launch, job, [&](const auto& work) {
      for (auto& thread : threads) work(thread);
    });
    const std::byte* guard = shared.data() + launch.shared_bytes;
    require(guard[0] == std::byte{kRubbish} && std::memcmp(guard, guard + 1, kGuard - 1) == 0,
            "a write past shared memory");
  }

  ThreadOrder order_;
};

}  // namespace

std::unique_ptr<GpuDevice> make_host_device(ThreadOrder order) { return std::make_unique<EmulatedGpu>(order); }

}  // namespace evopulse::np::test_cases
