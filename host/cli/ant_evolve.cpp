#include <algorithm>

#include <evopulse/ant/evolve.hpp>
#include <evopulse/error.hpp>

#include "host/cli/ant_trails.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/print_study.hpp"
#include "host/cli/program.hpp"
#include "host/cli/settings_flags.hpp"
#include "host/io/files.hpp"

namespace evopulse::cli {
namespace {

struct AntEvolveArguments {
  TrailFlags trails;
  SettingsFlags settings;
  std::string save_population;
  StudyFlags study;
};

void prepare_to_save(const std::filesystem::path& path, const std::vector<ant::Settings>& points, Control& control) {
  if (points.size() > 1 || control.repeats > 1) {
    throw InputError("--save-population needs a single run, not a sweep or repeats");
  }
  control.keep_states = true;
  if (!is_first_rank()) return;
  const auto tidy = [](const std::filesystem::path& folder) {
    return std::filesystem::absolute(folder / "").lexically_normal();
  };
  const bool goes_with_run = !control.out.empty() && tidy(path / "..") == tidy(control.out);  // which is checked itself
  if (!goes_with_run) require_writable(path);
}

void run_ant_evolve(const AntEvolveArguments& arguments) {
  const std::vector<ant::Settings> points = grid(ant::Settings(), arguments.settings.axes());
  const std::vector<ant::Trail> trails = arguments.trails.load();
  const bool same_steps =
      std::ranges::all_of(points, [&](const auto& point) { return point.steps == points[0].steps; });
  Control control =
      arguments.study.control("ants on " + describe(ant::with_steps(trails, points[0].steps), same_steps));
  control.keep_histograms = false;
  if (!arguments.save_population.empty()) prepare_to_save(arguments.save_population, points, control);

  const Study study = ant::evolve(trails, points, control);
  if (control.keep_states && is_first_rank()) {
    const Backend host({.kind = BackendKind::cpu, .threads = control.backend.threads});
    ant::save_population(arguments.save_population, ant::last_population(study.runs.front(), host));
  }
  print_study(arguments.study, study);
}

}  // namespace

void add_ant_evolve(Command parent) {
  Command command =
      parent.add("evolve", "Evolve ants that follow a trail of food",
                 "  evopulse ant evolve\n"
                 "  evopulse ant evolve --population 65536 --selective-strength 0.02 --generations 1000 --stop-at 89\n"
                 "  evopulse ant evolve --trail santa-fe --trail my-trail.txt --out runs/two-trails\n"
                 "  evopulse ant evolve --hidden 1,2,5 --repeats 100");
  auto& arguments = command.state<AntEvolveArguments>();
  arguments.trails.add_to(command, false);
  command.option("--save-population", arguments.save_population, "Write the weights of the last generation",
                 "FILE.npy");
  arguments.settings.add_to(command, ant::Settings());
  arguments.study.add_to(command);
  command.runs([&arguments] { run_ant_evolve(arguments); });
}

}  // namespace evopulse::cli
