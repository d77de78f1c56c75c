#include "host/cli/ant_trails.hpp"

#include <fmt/format.h>

#include <evopulse/ant/evolve.hpp>

namespace evopulse::cli {

void TrailFlags::add_to(Command& command, bool with_steps) {
  command.option("--trail", names,
                 "john-muir (the default), santa-fe, los-altos or a file; repeat it to sum the scores on several",
                 "NAME|FILE");
  if (with_steps) command.option("--steps", steps, "Steps on every trail (default: a built-in trail's own, or 200)");
}

std::vector<ant::Trail> TrailFlags::load() const {
  checked_values(ant::Settings{.steps = steps});
  return ant::with_steps(ant::load_trails(names), steps);
}

std::string describe(const std::vector<ant::Trail>& trails, bool with_steps) {
  std::string text;
  for (const ant::Trail& trail : trails) {
    text += fmt::format("{}{} ({} food{})", text.empty() ? "" : " and ", trail.name, trail.food_count(),
                        with_steps ? fmt::format(", {} steps", trail.steps) : "");
  }
  return text;
}

}  // namespace evopulse::cli
