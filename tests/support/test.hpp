#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/error.hpp>
#include <evopulse/study.hpp>

namespace evopulse::test {

// Prints a line that starts with "SKIPPED".
void skip(std::string_view reason);

// The reference, the CPU with 1 and 3 threads, and CUDA. Without a GPU that one is skipped visibly, or fails under the
// `cuda` preset.
std::vector<BackendOptions> all_backends();

// Just the last of those: `if (const auto gpu = test::gpu()) { ... }`.
std::optional<BackendOptions> gpu();

// Calls `body` with each SIMD target that this machine has as the one in use.
void for_each_simd_target(const std::function<void(const std::string& name)>& body);

// A file of the repository.
std::filesystem::path source_path(std::string_view relative);

// A file of ../shared/data, which holds public data sets. Skips visibly if it is absent.
std::optional<std::filesystem::path> shared_data(std::string_view relative);

// A hexadecimal digest of a run's history and best individual.
std::string run_digest(const Run& run);

// The message of the Expected that `work` throws; empty if it throws nothing.
template <class Expected = InputError>
std::string error_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const Expected& error) {
    return error.what();
  }
  return {};
}

// A folder that is removed with its contents.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  std::filesystem::path write(std::string_view name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace evopulse::test

#define CHECK_CONTAINS(text, part)                   \
  do {                                               \
    const std::string& searched = std::string(text); \
    INFO("in: " << searched);                        \
    CHECK(searched.find(part) != std::string::npos); \
  } while (false)
