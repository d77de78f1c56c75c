#include <evopulse/ant/trail.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include <evopulse/error.hpp>

#include "host/ant/checks.hpp"
#include "host/io/files.hpp"

namespace evopulse::ant {
namespace {

struct BuiltinTrail {
  std::string_view name;
  int steps;
  std::string_view picture;
};

constexpr std::array<BuiltinTrail, 3> kBuiltinTrails{{
    {
        "john-muir",
        200,
#include "embedded/john-muir.txt"
    },
    {
        "santa-fe",
        600,
#include "embedded/santa-fe.txt"
    },
    {
        "los-altos",
        3000,
#include "embedded/los-altos.txt"
    },
}};

}  // namespace

std::vector<std::string_view> builtin_trails() {
  std::vector<std::string_view> names(kBuiltinTrails.size());
  std::ranges::transform(kBuiltinTrails, names.begin(), &BuiltinTrail::name);
  return names;
}

Trail load_trail(const std::string& name_or_path) {
  const auto* builtin = std::ranges::find(kBuiltinTrails, name_or_path, &BuiltinTrail::name);
  if (builtin != kBuiltinTrails.end()) {
    Trail trail = parse_trail(builtin->picture, name_or_path);
    trail.steps = builtin->steps;
    return trail;
  }
  if (std::error_code error; !std::filesystem::exists(name_or_path, error) && !error) {
    const bool is_list = name_or_path.find(',') != std::string::npos;
    throw InputError(fmt::format("{}: no such file, nor a built-in trail ({}){}", name_or_path,
                                 fmt::join(builtin_trails(), ", "), is_list ? "; give each trail by itself" : ""));
  }
  constexpr std::size_t kMostCellBytes = 32;  // NumPy's savetxt writes 25
  return parse_trail(read_file(name_or_path, kMostCells * kMostCellBytes), name_or_path);
}

std::vector<Trail> load_trails(const std::vector<std::string>& names_or_paths) {
  if (names_or_paths.empty()) return {load_trail()};
  require_trail_count(names_or_paths.size());
  std::vector<Trail> trails(names_or_paths.size());
  std::ranges::transform(names_or_paths, trails.begin(), [](const std::string& name) { return load_trail(name); });
  return trails;
}

std::string to_text(const Trail& trail) {
  std::string text;
  for (int cell = 0; cell < trail.width * trail.height; ++cell) {
    text += cell == trail.start ? 'S' : ".#"[trail.food[cell]];
    if ((cell + 1) % trail.width == 0) text += '\n';
  }
  return text;
}

void require_trail_size(std::int64_t width, std::int64_t height, std::string_view where) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= kMostSide && width * height <= kMostCells) return;
  throw InputError(fmt::format("{}: the trail is {} by {}, but its sides must be from 1 to {} and its cells at most {}",
                               where, width, height, kMostSide, kMostCells));
}

void require_valid(const Trail& trail) {
  const std::string name = trail.name.empty() ? "trail" : trail.name;
  const auto require = [&](bool holds, const std::string& cause) {
    if (!holds) throw InputError(fmt::format("{}: {}", name, cause));
  };
  require_trail_size(trail.width, trail.height, name);
  const int cells = trail.width * trail.height;
  require(std::ssize(trail.food) == cells, fmt::format("food must have {} cells, not {}", cells, trail.food.size()));
  require(std::ranges::max(trail.food) <= 1, "food must be 0 or 1 in every cell");
  require(trail.start >= 0 && trail.start < cells, "the start lies outside the grid");
  require(trail.food[trail.start] == 0, "the start cell must hold no food");
  require(trail.steps >= 0 && trail.steps <= kMostSteps,
          fmt::format("steps must be from 0 to {}, not {}", kMostSteps, trail.steps));
}

void require_trail_count(std::size_t count) {
  if (count >= 1 && count <= kMostTrails) return;
  throw InputError(fmt::format("there must be from 1 to {} trails, not {}", kMostTrails, count));
}

void require_valid(std::span<const Trail> trails) {
  require_trail_count(trails.size());
  for (const Trail& trail : trails) require_valid(trail);
}

std::vector<Trail> with_steps(std::vector<Trail> trails, std::optional<int> steps) {
  for (Trail& trail : trails) trail.steps = steps.value_or(trail.steps);
  return trails;
}

}  // namespace evopulse::ant
