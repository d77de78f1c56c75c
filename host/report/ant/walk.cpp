#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include <evopulse/report.hpp>

#include "host/report/ant/pictures.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

int cell_at(const ant::Trail& trail, const ant::Pose& pose) { return (pose.y * trail.width) + pose.x; }

std::string square_at(int x, int y) { return fmt::format("M{}.1,{}.1h.8v.8h-.8z", x, y); }

// A move that wraps leaves by one edge and comes in at the other.
std::string move_piece(const ant::Pose& from, const ant::Pose& to) {
  constexpr std::array<int, 4> kAcross{1, 0, -1, 0};
  constexpr std::array<int, 4> kDown{0, 1, 0, -1};
  const int across = kAcross[static_cast<int>(to.heading)];
  const int down = kDown[static_cast<int>(to.heading)];
  const char axis = across != 0 ? 'h' : 'v';
  if (to.x == from.x + across && to.y == from.y + down) return fmt::format("{}{}", axis, across + down);
  return fmt::format("{0}{1}M{2},{3}{0}{1}", axis, (across + down) / 2.0, to.x + 0.5 - (across / 2.0),
                     to.y + 0.5 - (down / 2.0));
}

// The food in the square tiles that the walk enters. It gives up once there is more than `most`.
std::vector<int> food_in_tiles(const ant::Trail& trail, const ant::Walk& walk, int side, std::size_t most) {
  std::set<std::pair<int, int>> tiles{{walk.start.x / side, walk.start.y / side}};
  for (const ant::Step& step : walk.steps) tiles.emplace(step.pose.x / side, step.pose.y / side);
  std::vector<int> food;
  for (const auto& [column, row] : tiles) {
    for (int y = row * side; y < std::min((row + 1) * side, trail.height) && food.size() <= most; ++y) {
      for (int x = column * side; x < std::min((column + 1) * side, trail.width); ++x) {
        if (trail.food[(y * trail.width) + x] != 0) food.push_back((y * trail.width) + x);
      }
    }
  }
  return food;
}

struct Glyph {
  char letter;
  int colour;  // ANSI
};

constexpr Glyph kEmptyGlyph{'.', 90};
constexpr Glyph kFoodGlyph{'#', 33};
constexpr Glyph kWalkedGlyph{'+', 34};
constexpr Glyph kEatenGlyph{'O', 36};

std::string glyph_text(const Glyph& glyph, bool coloured) {
  return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", glyph.colour, glyph.letter) : std::string(1, glyph.letter);
}

}  // namespace

std::vector<int> food_near(const ant::Trail& trail, const ant::Walk& walk, std::size_t most) {
  std::vector<int> food;
  for (const int side : {ant::kMostSide, 64, 16, 4, 1}) {
    food = food_in_tiles(trail, walk, side, most);
    if (food.size() <= most) break;
  }
  return food;
}

Drawing draw_walk(const ant::Trail& trail, const ant::Walk& walk, std::span<const int> food) {
  std::string squares;
  for (const int cell : food) squares += square_at(cell % trail.width, cell / trail.width);
  std::string track = fmt::format("M{}.5,{}.5", walk.start.x, walk.start.y);
  std::string eaten = "M0,0";
  ant::Pose pose = walk.start;
  for (const ant::Step& step : walk.steps) {
    if (step.action == ant::Action::forward) track += ' ' + move_piece(pose, step.pose);
    if (step.ate()) eaten += ' ' + square_at(step.pose.x, step.pose.y);
    pose = step.pose;
  }
  return {static_cast<double>(trail.width), static_cast<double>(trail.height),
          fmt::format(R"svg(<pattern id="evopulse-grid" width="1" height="1" patternUnits="userSpaceOnUse">)svg"
                      R"svg(<rect class="tile" x=".04" y=".04" width=".92" height=".92"/></pattern>)svg"
                      R"svg(<rect width="{}" height="{}" fill="url(#evopulse-grid)"/>)svg"
                      R"svg(<path class="food" d="{}"/><path class="eaten" d="{}"/><path class="track" d="{}"/>)svg"
                      R"svg(<circle class="start" cx="{}.5" cy="{}.5" r=".3"/>)svg"
                      R"svg(<path class="ant" d="M.7,0L-.55,.55L-.25,0L-.55,-.55z" )svg"
                      R"svg(transform="translate({}.5 {}.5) rotate({})"/>)svg",
                      trail.width, trail.height, squares, eaten, track, walk.start.x, walk.start.y, pose.x, pose.y,
                      90 * static_cast<int>(pose.heading))};
}

std::string walk_caption(const ant::Trail& trail, const ant::Walk& walk) {
  return fmt::format("{}: {} of {} eaten in {}", shown(trail.name), walk.score, trail.food_count(),
                     counted(walk.steps.size(), "step"));
}

std::string walk_text(const ant::Trail& trail, const ant::Walk& walk, bool coloured) {
  std::vector<Glyph> cells(trail.food.size());
  std::ranges::transform(trail.food, cells.begin(), [](auto food) { return food != 0 ? kFoodGlyph : kEmptyGlyph; });
  for (const ant::Step& step : walk.steps) {
    const int cell = cell_at(trail, step.pose);
    cells[cell] = trail.food[cell] != 0 ? kEatenGlyph : kWalkedGlyph;
  }
  const Glyph start{'S', 1};
  const ant::Pose& end = walk.steps.empty() ? walk.start : walk.steps.back().pose;
  const Glyph last{">v<^"[static_cast<int>(end.heading)], 1};
  cells[cell_at(trail, walk.start)] = start;
  cells[cell_at(trail, end)] = last;

  // A space after each cell makes it square, where a terminal has room for that.
  const std::string_view gap = trail.width <= 40 ? " " : "";
  std::string text = walk_caption(trail, walk) + '\n';
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    text.append(glyph_text(cells[cell], coloured)).append((cell + 1) % trail.width == 0 ? "\n" : gap);
  }
  const auto key = [&](const Glyph& glyph) { return glyph_text(glyph, coloured); };
  return text + fmt::format("{} start   {} end   {} walked   {} eaten   {} left\n", key(start), key(last),
                            key(kWalkedGlyph), key(kEatenGlyph), key(kFoodGlyph));
}

}  // namespace evopulse::report
