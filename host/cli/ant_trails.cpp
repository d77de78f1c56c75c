#include "host/cli/ant_trails.hpp"

#include <fmt/format.h>

#include <evopulse/ant/evolve.hpp>
#include <evopulse/error.hpp>

#include "host/io/files.hpp"
#include "host/io/json.hpp"
#include "host/run/folder.hpp"
#include "host/run/manifest.hpp"
#include "host/run/stored.hpp"

namespace evopulse::cli {
namespace {

std::vector<ant::Trail> trails_of_run(const Provenance& origin) {
  const std::string source = origin.run_file;
  const Manifest run = read_manifest(read_file(source), source);
  if (run.workload != "ant" || origin.point >= run.points.size()) throw InputError(source + ": it is another run's");
  ant::Settings settings;
  assign(settings, "steps", value_of(run.points[origin.point], "steps"));
  try {
    return ant::with_steps(ant::stored_trails(run.inputs), settings.steps);
  } catch (const Json::exception&) {
    throw InputError(source + ": its inputs are damaged");
  }
}

}  // namespace

void TrailFlags::add_to(Command& command, bool for_saved_ants) {
  command.option(
      "--trail", names,
      fmt::format(
          "john-muir, santa-fe, los-altos or a file; repeat it to sum the scores on several (default: {}john-muir)",
          for_saved_ants ? "those of the ant's run, or " : ""),
      "NAME|FILE");
  if (for_saved_ants)
    command.option("--steps", steps, "Steps on every trail (default: the run's, a built-in trail's own, or 200)");
}

std::vector<ant::Trail> TrailFlags::load() const {
  checked_values(ant::Settings{.steps = steps});
  return ant::with_steps(ant::load_trails(names), steps);
}

std::vector<ant::Trail> TrailFlags::load_for(const std::filesystem::path& ant_file) const {
  const std::optional<Provenance> origin = provenance_of(ant_file, "best.json");
  if (!names.empty() || !origin) return load();
  checked_values(ant::Settings{.steps = steps});
  try {
    return ant::with_steps(trails_of_run(*origin), steps);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; so give --trail", error.what()));
  }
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
