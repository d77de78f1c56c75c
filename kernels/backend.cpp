#include <evopulse/backend.hpp>

#include <fmt/format.h>
#include <hwy/targets.h>
#include <pthread.h>
#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <optional>

#include <evopulse/error.hpp>

#include "kernels/cuda/gpu.hpp"
#include "kernels/host_memory.hpp"

namespace evopulse {
namespace {

constexpr std::array<std::string_view, 4> kBackendNames{"auto", "cuda", "cpu", "reference"};
constexpr int kMostThreads = 1024;
constexpr int kTuring = 75;

// A child of fork() has none of TBB's threads, and may inherit a lock that one of them held. It must not enter TBB.
bool threads_were_lost = false;

void watch_for_forks() {
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { threads_were_lost = true; });
}

const Devices& known_gpus() {
  static const Devices found = [] {
    Devices gpus;
    if constexpr (kHaveCuda) {
      cuda::find_gpus(gpus);
    } else {
      gpus.why_no_gpu = "this build has no CUDA";
    }
    return gpus;
  }();
  return found;
}

// Empty if the GPU can be used.
std::string why_unusable(int device) {
  const Devices& found = known_gpus();
  if (found.gpus.empty()) return found.why_no_gpu;
  if (std::cmp_greater_equal(device, found.gpus.size())) {
    return fmt::format("there is no GPU {}; the last is {}", device, found.gpus.size() - 1);
  }
  const Gpu& gpu = found.gpus[device];
  return gpu.capability < kTuring ? fmt::format("{} is older than Turing", gpu.name) : "";
}

BackendKind resolve(const BackendOptions& options) {
  if (options.device < 0) throw InputError(fmt::format("device must be 0 or more, not {}", options.device));
  if (options.kind == BackendKind::cpu || options.kind == BackendKind::reference) return options.kind;
  const std::string obstacle = why_unusable(options.device);
  if (obstacle.empty()) return BackendKind::cuda;
  if (options.kind == BackendKind::automatic && options.device == 0) return BackendKind::cpu;
  throw BackendError("the cuda backend cannot run: " + obstacle);
}

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

std::string in_gigabytes(std::uint64_t bytes) { return fmt::format("{:.2f} GB", static_cast<double>(bytes) / 1e9); }

}  // namespace

std::string_view version() { return kVersion; }

std::string_view backend_name(BackendKind kind) { return kBackendNames.at(static_cast<std::size_t>(kind)); }

BackendKind parse_backend(std::string_view name) {
  const auto* found = std::ranges::find(kBackendNames, name);
  if (found == kBackendNames.end()) {
    throw InputError(fmt::format("backend must be auto, cuda, cpu or reference, not '{}'", name));
  }
  return static_cast<BackendKind>(found - kBackendNames.begin());
}

Devices devices() {
  Devices found = known_gpus();
  found.simd_targets = simd_targets();
  found.threads = tbb::info::default_concurrency();
  return found;
}

struct Backend::Threads {
  std::optional<tbb::global_control> allowance;  // TBB needs leave to use more threads than cores
  tbb::task_arena arena;
};

Backend::Backend(const BackendOptions& options)
    : kind_(resolve(options)),
      device_(options.device),
      threads_(options.threads == 0 ? tbb::info::default_concurrency() : options.threads) {
  if (options.threads < 0 || options.threads > kMostThreads) {
    throw InputError(fmt::format("threads must be from 0 (all) to {}, not {}", kMostThreads, options.threads));
  }
  if (threads_were_lost) threads_ = 1;
  if (threads_ > 1) {
    watch_for_forks();
    pool_ = std::shared_ptr<Threads>(new Threads, [](Threads* threads) {
      if (!threads_were_lost) delete threads;
    });
    if (threads_ > tbb::info::default_concurrency()) {
      pool_->allowance.emplace(tbb::global_control::max_allowed_parallelism, kMostThreads);
    }
    pool_->arena.initialize(threads_);
  }
  if constexpr (kHaveCuda) {
    if (kind_ == BackendKind::cuda) cuda::start(device_);
  }
}

std::string Backend::hardware() const {
  const std::string unit = kind_ == BackendKind::cuda  ? known_gpus().gpus[device_].name
                           : kind_ == BackendKind::cpu ? simd_targets().front()
                                                       : "scalar";
  return fmt::format("{}, {} thread{}", unit, threads_, threads_ == 1 ? "" : "s");
}

void Backend::parallel_for(std::size_t count, std::size_t grain,
                           const std::function<void(std::size_t, std::size_t)>& body) const {
  if (count == 0) return;
  if (threads_ == 1 || threads_were_lost || count <= std::max<std::size_t>(grain, 1)) return body(0, count);
  const tbb::blocked_range<std::size_t> all(0, count, std::max<std::size_t>(grain, 1));
  // Isolated, so that a thread that waits here takes up no outer work that would reuse its thread-local buffers.
  pool_->arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(all, [&](const auto& range) { body(range.begin(), range.end()); }); });
  });
}

Memory Backend::free_memory() const {
  Memory free{.host = free_host_memory()};
  if constexpr (kHaveCuda) {
    if (kind_ == BackendKind::cuda) free.device = cuda::free_memory(device_);
  }
  return free;
}

void Backend::require_memory(const Memory& needed, std::string_view what) const {
  constexpr std::uint64_t kNotWorthAsking = 16U << 20U;
  if (std::max(needed.host, needed.device) < kNotWorthAsking) return;
  const Memory free = free_memory();
  const auto require = [&](std::uint64_t bytes, std::uint64_t available, std::string_view side) {
    if (bytes <= available) return;
    throw CapacityError(fmt::format("{} needs {} of {} memory, and {} is free", what, in_gigabytes(bytes), side,
                                    in_gigabytes(available)));
  };
  require(needed.host, free.host, "host");
  if (kind_ == BackendKind::cuda) require(needed.device, free.device, "GPU");
}

}  // namespace evopulse
