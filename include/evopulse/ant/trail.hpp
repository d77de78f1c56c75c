#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evopulse::ant {

inline constexpr int kMostSide = 16384;
inline constexpr int kMostCells = 2048 * 2048;
inline constexpr int kMostSteps = 1'000'000;
inline constexpr int kMostTrails = 64;
inline constexpr int kDefaultSteps = 200;

// A grid that wraps at its edges, and how long an ant may walk on it. Rows run downward.
struct Trail {
  std::string name;  // a built-in's name, or the file's path
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> food;  // 1 or 0 for the cell y * width + x
  int start = 0;                   // a cell without food; the ant faces east
  int steps = kDefaultSteps;

  int food_count() const;

  bool operator==(const Trail&) const = default;
};

// "john-muir", the default, then "santa-fe" and "los-altos".
std::vector<std::string_view> builtin_trails();

// A built-in trail by name, or else a file. These functions throw InputError.
Trail load_trail(const std::string& name_or_path = "john-muir");

// The default trail if there are no names.
std::vector<Trail> load_trails(const std::vector<std::string>& names_or_paths);

// The same trails with this many steps on each, if it is given.
std::vector<Trail> with_steps(std::vector<Trail> trails, std::optional<int> steps);

// Reads a picture of '#', '.' and 'S', ECJ's .trl form, or a matrix of 0 and 1.
Trail parse_trail(std::string_view text, const std::string& name);

// The picture, which `parse_trail` reads back.
std::string to_text(const Trail& trail);

// Refuses a trail that is inconsistent or past a limit.
void require_valid(const Trail& trail);

}  // namespace evopulse::ant
