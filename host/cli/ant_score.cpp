#include <fmt/format.h>
#include <fmt/ranges.h>

#include <evopulse/ant/evaluator.hpp>

#include "host/cli/ant_trails.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/flags.hpp"
#include "host/run/folder.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::cli {
namespace {

struct AntScoreArguments {
  std::string ants;
  TrailFlags trails;
  BackendFlags backend;
  OutputFlags output;
};

void run_ant_score(const AntScoreArguments& arguments) {
  const Backend backend(arguments.backend.options());
  const std::filesystem::path file = best_file(arguments.ants, "best.json");
  ant::Evaluator evaluator(arguments.trails.load_for(file), backend);
  const ant::Population population = ant::load_population(file);
  arguments.output.say(fmt::format("{} ant{} on {}: {} backend ({})", population.size(),
                                   population.size() == 1 ? "" : "s", describe(evaluator.trails()), backend.name(),
                                   backend.hardware()));
  const Stopwatch stopwatch;
  const std::vector<std::int32_t> scores = evaluator.score(population);
  const double seconds = stopwatch.seconds();
  if (arguments.output.json) {
    fmt::print("{{\"backend\":\"{}\",\"seconds\":{},\"scores\":[{}]}}\n", backend.name(), seconds,
               fmt::join(scores, ","));
  } else if (!scores.empty()) {
    fmt::print("{}\n", fmt::join(scores, "\n"));
  }
}

}  // namespace

void add_ant_score(Command parent) {
  Command command = parent.add("score", "Print the food that each ant eats, one score a line",
                               "  evopulse ant score runs/first/best.json --trail santa-fe\n"
                               "  evopulse ant score population.npy --steps 400 --json");
  auto& arguments = command.state<AntScoreArguments>();
  command.required("ANTS", arguments.ants,
                   "One ant (.json, or its folder), or weights from -1 to 1 as n x (H+2) x (H+3) (.npy)");
  arguments.trails.add_to(command);
  arguments.backend.add_to(command);
  arguments.output.add_to(command);
  command.runs([&arguments] { run_ant_score(arguments); });
}

}  // namespace evopulse::cli
