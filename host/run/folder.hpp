#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace evopulse {

inline constexpr std::string_view kCheckpointFile = "checkpoint.bin";
inline constexpr std::string_view kRunFile = "run.json";
inline constexpr std::string_view kReportFile = "report.html";
inline constexpr std::string_view kClaimsFile = "claims.json";
inline constexpr std::string_view kBestFolder = "runs";

// Whether a run goes on from a checkpoint. Its fingerprint then vouches for the inputs.
bool resumes(const std::filesystem::path& out, bool resume);

// Where a sweep's folder keeps the best individual of one run.
std::string best_file_of(std::size_t point, std::uint64_t seed);

// `path` itself or, if it is a single run's folder, the file `name` in it.
std::filesystem::path best_file(const std::filesystem::path& path, std::string_view name);

// The run folder that a best individual lies in, and the point of the sweep that it came from.
struct Provenance {
  std::filesystem::path run_file;
  std::size_t point = 0;
};
std::optional<Provenance> provenance_of(const std::filesystem::path& file, std::string_view name);

// This process's sole use of a run folder, which it creates. The system lets go when the process ends, however it ends.
// Throws InputError if the folder cannot be written or another process has it.
class Folder {
 public:
  explicit Folder(std::filesystem::path path);

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Whether it has any file that a run would overwrite.
  bool holds_run() const;

  // Removes those files, but for the checkpoint.
  void remove_results() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_;
};

}  // namespace evopulse
