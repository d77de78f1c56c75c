#pragma once

#include <filesystem>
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
  void add_to(Command& command, bool for_saved_ants = true);

  std::vector<ant::Trail> load() const;

  // With no --trail, an ant that lies in its run folder walks as it did in that run.
  std::vector<ant::Trail> load_for(const std::filesystem::path& ant_file) const;
};

// Such as "john-muir (89 food, 200 steps)".
std::string describe(const std::vector<ant::Trail>& trails, bool with_steps = true);

}  // namespace evopulse::cli
