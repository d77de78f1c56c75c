#include "kernels/host_memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace evopulse {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// The number after the word `key`, or the file's first word if there is no key.
std::optional<std::uint64_t> number_in(const std::filesystem::path& path, const std::string& key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

// Containers and cluster jobs are held to the tightest limit among their control groups (version 2).
std::uint64_t free_in_control_groups() {
  std::ifstream groups("/proc/self/cgroup");
  std::uint64_t free = kUnlimited;
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = "/sys/fs/cgroup" + line.substr(3); group != "/sys/fs";
         group = group.parent_path()) {
      if (const auto limit = number_in(group / "memory.max")) {
        free = std::min(free, *limit - std::min(*limit, number_in(group / "memory.stat", "anon").value_or(0)));
      }
    }
  }
  return free;
}

}  // namespace

std::uint64_t free_host_memory() {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const auto kilobytes = number_in("/proc/meminfo", "MemAvailable:");
  return std::min<std::uint64_t>(
      {kilobytes ? *kilobytes * 1024 : kUnlimited, free_in_control_groups(), address_space.rlim_cur});
}

}  // namespace evopulse
