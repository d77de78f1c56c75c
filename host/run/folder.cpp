#include "host/run/folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <vector>

#include <evopulse/error.hpp>

#include "host/io/files.hpp"

namespace evopulse {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 9> kResultFiles{kRunFile,    kReportFile,   kClaimsFile,
                                                       "best.json", "model.json",  "history.csv",
                                                       "runs.csv",  "summary.csv", "histogram.csv"};

constexpr std::string_view kPointPrefix = "point-";

// Of a file that best_file_of named.
std::optional<std::size_t> point_of(const fs::path& file) {
  const std::string name = file.filename();
  if (!name.starts_with(kPointPrefix) || !name.ends_with(".json")) return std::nullopt;
  std::size_t point = 0;
  const auto parsed = std::from_chars(&name[kPointPrefix.size()], &name.back(), point);
  return parsed.ec == std::errc() ? std::optional(point) : std::nullopt;
}

std::vector<fs::path> files_in(const fs::path& folder, bool (*wanted)(const fs::path&)) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (wanted(entry.path())) files.push_back(entry.path());
  }
  return files;
}

std::vector<fs::path> results_in(const fs::path& folder) {
  std::vector<fs::path> files =
      files_in(folder / kBestFolder, [](const fs::path& file) { return point_of(file).has_value(); });
  for (const std::string_view name : kResultFiles) {
    if (fs::exists(folder / name)) files.push_back(folder / name);
  }
  return files;
}

}  // namespace

bool resumes(const fs::path& out, bool resume) {
  std::error_code unreadable;
  return resume && !out.empty() && fs::exists(out / kCheckpointFile, unreadable);
}

std::string best_file_of(std::size_t point, std::uint64_t seed) {
  return fmt::format("{}/{}{}-seed-{}.json", kBestFolder, kPointPrefix, point, seed);
}

fs::path best_file(const fs::path& path, std::string_view name) {
  std::error_code unreadable;
  if (!fs::is_directory(path, unreadable)) return path;
  if (!fs::exists(path / name, unreadable) && fs::exists(path / kBestFolder, unreadable)) {
    throw InputError(
        fmt::format("{}: it holds a sweep; name one of the files in {}", path.string(), (path / kBestFolder).string()));
  }
  return path / name;
}

std::optional<Provenance> provenance_of(const fs::path& file, std::string_view name) {
  std::error_code unreadable;
  const fs::path place = fs::canonical(file, unreadable);
  const fs::path folder = place.parent_path();
  Provenance found{folder / kRunFile};
  if (const auto point = point_of(place); point && folder.filename() == kBestFolder) {
    found = {folder.parent_path() / kRunFile, *point};
  } else if (place.filename() != name) {
    return std::nullopt;
  }
  return fs::exists(found.run_file, unreadable) ? std::optional(found) : std::nullopt;
}

Folder::Folder(fs::path path) : path_(std::move(path)), lock_(nullptr, std::fclose) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: cannot use it as a run folder: {}", path_.string(), cause));
  };
  std::error_code failure;
  fs::create_directories(path_, failure);
  if (failure) refuse(failure.message());
  lock_.reset(std::fopen((path_ / ".lock").c_str(), "ae"));
  if (!lock_) refuse(std::generic_category().message(errno));
  // Some cluster file systems have no locks, which is no reason to refuse the run.
  if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) refuse("another process is using it");

  for (const fs::path& folder : {path_, path_ / kBestFolder}) {
    for (const fs::path& draft : files_in(folder, AtomicFile::is_draft)) fs::remove(draft, failure);
  }
  require_writable(path_ / kCheckpointFile);
}

bool Folder::holds_run() const { return fs::exists(path_ / kCheckpointFile) || !results_in(path_).empty(); }

void Folder::remove_results() const {
  for (const fs::path& file : results_in(path_)) fs::remove(file);
  std::error_code not_empty;
  if (fs::is_directory(path_ / kBestFolder)) fs::remove(path_ / kBestFolder, not_empty);
}

}  // namespace evopulse
