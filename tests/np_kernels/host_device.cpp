#include "tests/np_kernels/host_device.hpp"

#include <cstring>
#include <stdexcept>

#include "kernels/np/gpu_pulse.hpp"

namespace evopulse::np::test_cases {
namespace {

constexpr int kRubbish = 0x7B;  // fresh memory on a GPU holds anything

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

class HostBuffer final : public GpuDevice::Buffer {
 public:
  std::byte* reserve(std::size_t bytes) override {
    if (bytes > bytes_.capacity()) std::memset(bytes_.reserve(bytes), kRubbish, bytes);
    return bytes_.data();
  }

 private:
  LineBuffer<std::byte> bytes_;
};

class HostDevice final : public GpuDevice {
 public:
  explicit HostDevice(ThreadOrder order) : order_(order) {}

  void select() override {}
  void wait() override {}
  void wait_for_others() override {}
  std::unique_ptr<Buffer> device_buffer() override { return std::make_unique<HostBuffer>(); }
  std::unique_ptr<Buffer> pinned_buffer() override { return std::make_unique<HostBuffer>(); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  void zero(void* memory, std::size_t bytes) override {
    if (bytes > 0) std::memset(memory, 0, bytes);
  }

  void launch(const PulseLaunch& launch) override {
    require(launch.job_count >= 1 && launch.groups >= 1 && launch.groups <= 65535, "a grid that CUDA refuses");
    require(launch.warps >= 1 && launch.warps <= kBlockShapes.at(launch.shape).most_warps, "past the launch bounds");
    require(launch.shared_bytes <= 48 * 1024, "more shared memory than every GPU grants");
    constexpr std::array kBlocks{&HostDevice::run_block<0>, &HostDevice::run_block<1>, &HostDevice::run_block<2>};
    for (std::uint32_t y = 0; y < launch.groups; ++y) {
      for (std::uint32_t x = 0; x < launch.job_count; ++x) {
        (this->*kBlocks.at(launch.shape))(launch, launch.jobs[x], launch.first_group + y);
      }
    }
  }

  void launch(const LoadLaunch& launch) override {
    require(launch.set.tile_count >= 1 && launch.channels >= 1 && launch.channels <= 65535, "a grid that CUDA refuses");
    for (std::uint32_t block = 0; block < launch.set.tile_count * launch.channels; ++block) {
      for (int thread = 0; thread < kLoadThreads; ++thread) {
        load_thread(launch, block / launch.channels, block % launch.channels, thread);
      }
    }
  }

 private:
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

std::unique_ptr<GpuDevice> make_host_device(ThreadOrder order) { return std::make_unique<HostDevice>(order); }

}  // namespace evopulse::np::test_cases
