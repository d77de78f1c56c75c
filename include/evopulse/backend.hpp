#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace evopulse {

std::string_view version();

enum class BackendKind : std::uint8_t { automatic, cuda, cpu, reference };

// "auto", "cuda", "cpu" or "reference".
std::string_view backend_name(BackendKind kind);
BackendKind parse_backend(std::string_view name);

struct BackendOptions {
  BackendKind kind = BackendKind::automatic;
  int device = 0;
  int threads = 0;  // 0: as many as the process's CPU affinity allows
};

// A number of bytes on each side of the bus.
struct Memory {
  std::uint64_t host = 0;
  std::uint64_t device = 0;
};

struct Gpu {
  std::string name;
  int capability = 0;  // 90 is Hopper
  int multiprocessors = 0;
  std::uint64_t memory = 0;
};

struct Devices {
  std::vector<Gpu> gpus;
  std::string why_no_gpu;
  std::vector<std::string> simd_targets;  // the one in use comes first
  int threads = 0;
};

Devices devices();

// Where scoring happens, and the host threads that go with it. Copies are cheap and share the threads.
class Backend {
 public:
  // Throws BackendError if CUDA is asked for and cannot be used.
  explicit Backend(const BackendOptions& options = {});

  // Never `automatic`.
  BackendKind kind() const { return kind_; }
  std::string_view name() const { return backend_name(kind_); }
  int device() const { return device_; }
  int threads() const { return threads_; }

  // Such as "AVX3, 16 threads", or the GPU's name.
  std::string hardware() const;

  // Calls `body(begin, end)` on ranges that cover [0, count), of about `grain` items or more. May be nested.
  void parallel_for(std::size_t count, std::size_t grain,
                    const std::function<void(std::size_t, std::size_t)>& body) const;

  // What can still be allocated, within the limit of the process's control group.
  Memory free_memory() const;

  // Throws CapacityError, naming `what`, unless `needed` is free.
  void require_memory(const Memory& needed, std::string_view what) const;

 private:
  struct Threads;
  BackendKind kind_;
  int device_;
  int threads_;
  std::shared_ptr<Threads> pool_;
};

}  // namespace evopulse
