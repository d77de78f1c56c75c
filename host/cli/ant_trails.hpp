#pragma once

#include <optional>
#include <string>
#include <vector>

#include <evopulse/ant/trail.hpp>

#include "host/cli/command.hpp"

namespace evopulse::cli {

// --trail and --steps.
struct TrailFlags {
  std::vector<std::string> names;
  std::optional<int> steps;

  // `ant evolve` leaves --steps to its settings, which can sweep it.
  void add_to(Command& command, bool with_steps = true);

  std::vector<ant::Trail> load() const;
};

// Such as "john-muir (89 food, 200 steps)".
std::string describe(const std::vector<ant::Trail>& trails, bool with_steps = true);

}  // namespace evopulse::cli
