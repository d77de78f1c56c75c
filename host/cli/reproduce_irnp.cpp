#include <evopulse/np/train.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/print_study.hpp"
#include "host/run/reproduction.hpp"

namespace evopulse::cli {
namespace {

struct IrnpArguments {
  std::int64_t generations = 50;
  std::int64_t seed = 1;
  std::string guided = np::Settings().guided;
  std::string unguided = np::Settings().unguided;
  StudyFlags study{.repeats = 100};
};

void run_reproduce_irnp(const IrnpArguments& arguments) {
  np::Settings settings{.guided = arguments.guided, .unguided = arguments.unguided};
  assign(settings, "generations", arguments.generations);
  assign(settings, "seed", arguments.seed);
  const Control control = arguments.study.control("The paper's recipe");
  refuse_another_run(control, "irnp");
  const np::IrnpReproduction found = np::reproduce_irnp(settings, control);
  const Json figures{{"curves", {{"irnp", found.irnp}, {"random", found.random}}},
                     {"generation_ratio", found.generation_ratio},
                     {"overhead", found.overhead},
                     {"seconds_to_99", {{"irnp", found.irnp_seconds_to_99}, {"random", found.random_seconds_to_99}}}};
  publish(arguments.study.output, control, found.reproduction, figures);
}

}  // namespace

void add_reproduce_irnp(Command parent) {
  Command command = parent.add("irnp", "Teller and Veloso's experiment: guided against random operators",
                               "  evopulse reproduce irnp --out irnp\n"
                               "  evopulse reproduce irnp --unguided crossover --seed 101");
  auto& arguments = command.state<IrnpArguments>();
  command.option("--generations", arguments.generations, "Generations after the random one");
  command.option("--guided", arguments.guided, "The operators that IRNP guides, such as swap_arcs+crossover");
  command.option("--unguided", arguments.unguided, "The operators that IRNP leaves uniform");
  command.option("--seed", arguments.seed, "The seed of the first pair of runs");
  arguments.study.add_to(command);
  command.runs([&arguments] { run_reproduce_irnp(arguments); });
}

}  // namespace evopulse::cli
