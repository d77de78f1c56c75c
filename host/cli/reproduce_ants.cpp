#include <evopulse/ant/evolve.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/print_study.hpp"
#include "host/run/reproduction.hpp"

namespace evopulse::cli {
namespace {

struct ReproduceAntsArguments {
  std::int64_t population = ant::Settings().population;
  std::int64_t seed = 1;
  StudyFlags study{.repeats = 10};
};

void run_reproduce_ants(const ReproduceAntsArguments& arguments) {
  ant::Settings settings;
  assign(settings, "population", arguments.population);
  assign(settings, "seed", arguments.seed);
  const Control control = arguments.study.control("Huland's ants");
  refuse_another_run(control, "cycles");
  publish(arguments.study.output, control, ant::reproduce(control, settings.population, settings.seed));
}

}  // namespace

void add_reproduce_ants(Command parent) {
  Command command = parent.add("ants", "Huland's three simulations of ants on the John Muir trail",
                               "  evopulse reproduce ants\n  evopulse reproduce ants --repeats 100 --out runs/huland");
  auto& arguments = command.state<ReproduceAntsArguments>();
  command.option("--population", arguments.population, "Ants in each generation");
  command.option("--seed", arguments.seed, "The seed of the first repeat");
  arguments.study.add_to(command);
  command.runs([&arguments] { run_reproduce_ants(arguments); });
}

}  // namespace evopulse::cli
