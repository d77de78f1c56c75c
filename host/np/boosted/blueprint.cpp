#include "host/np/boosted/blueprint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "host/np/train/recipe.hpp"
#include "kernels/portable.hpp"

namespace evopulse::np::boosted {
namespace {

constexpr std::string_view kDefaultFunctions = "SHARE,CROSSINGS,RUN,CENTROID";
constexpr int kDefaultNodes = 10;
constexpr int kDefaultPulses = 3;
constexpr int kDefaultTaps = 10240;
// The read-out solves for the signals or the taps, whichever are fewer, in memory that grows as their square.
constexpr int kMostUnknowns = 3840;
constexpr int kMostPrograms = 16384;

// Past these sizes, boosting directly is about as accurate, and far quicker.
constexpr int kAlwaysDistilledTaps = 480;
constexpr int kDistilledTapsOfClass = 80;
constexpr int kMostDistilledTaps = 2560;

constexpr std::size_t kMostDistillingRounds = 24;
constexpr std::size_t kBoostingRounds = 16;
constexpr std::size_t kMostProgramsInRound = 64;

int classes_of(const Problem& problem) { return static_cast<int>(problem.training->classes.size()); }

int most_taps(const Settings& settings, int classes) {
  return classes * *settings.programs_per_class * *settings.max_nodes;
}

bool is_distilled(const Settings& settings, int classes) {
  const int limit = std::clamp(kDistilledTapsOfClass * classes, kAlwaysDistilledTaps, kMostDistilledTaps);
  return most_taps(settings, classes) <= limit;
}

// The fewer the programs, the more search goes into each.
Effort default_effort(const Settings& settings, int classes) {
  if (is_distilled(settings, classes)) return {4, 4};
  return most_taps(settings, classes) <= kDefaultTaps / 2 ? Effort{4, 3} : Effort{2, 1};
}

void check_size(const Settings& settings, int classes) {
  const int most = std::min(kMostPrograms, static_cast<int>(kMaxReadoutTaps) / *settings.max_nodes) / classes;
  if (*settings.programs_per_class > most) {
    throw InputError(fmt::format("programs_per_class can be at most {} with {} classes and {} nodes a program, not {}",
                                 most, classes, *settings.max_nodes, *settings.programs_per_class));
  }
}

}  // namespace

void complete(Settings& settings, const Problem& problem) {
  if (!problem.training) throw InputError("the boosted recipe needs a file of training signals");
  if (settings.islands > 1) throw InputError("the boosted recipe has no islands; they are for the paper's recipe");
  settings.functions = settings.functions.value_or(std::string(kDefaultFunctions));
  if (std::ranges::none_of(functions_of(settings), [](Function function) { return info(function).reads_signal(); })) {
    throw InputError("the boosted recipe needs a function that reads the signal, such as SHARE");
  }
  settings.pulses = settings.pulses.value_or(kDefaultPulses);
  settings.max_nodes = settings.max_nodes.value_or(kDefaultNodes);
  settings.tournament = settings.tournament.value_or(4);

  const int taps_for_one_each = classes_of(problem) * *settings.max_nodes;
  const int default_taps = problem.training->size() > kMostUnknowns ? kMostUnknowns : kDefaultTaps;
  settings.programs_per_class = settings.programs_per_class.value_or(divide_up(default_taps, taps_for_one_each));
  check_size(settings, classes_of(problem));
  const Effort effort = default_effort(settings, classes_of(problem));
  settings.population = settings.population.value_or(static_cast<int>(effort.population));
  settings.generations = settings.generations.value_or(effort.generations);
}

Blueprint blueprint_of(const Settings& settings, const Problem& problem, RandomKey key) {
  const Breeding defaults{.fewest_initial_nodes = *settings.max_nodes,
                          .most_initial_nodes = *settings.max_nodes,
                          .outputs = 0,
                          .mutations = 2};
  Blueprint blueprint{.rules = {breeding_of(settings, defaults), functions_of(settings), *settings.pulses},
                      .effort = {static_cast<std::size_t>(*settings.population), *settings.generations},
                      .programs = problem.training->classes.size() * *settings.programs_per_class,
                      .key = key};
  blueprint.distilled = is_distilled(settings, classes_of(problem));
  const std::size_t rounds = blueprint.distilled
                                 ? kMostDistillingRounds
                                 : std::max(kBoostingRounds, divide_up(blueprint.programs, kMostProgramsInRound));
  blueprint.rounds = std::min(rounds, blueprint.programs);
  return blueprint;
}

Blueprint teacher_blueprint(Settings settings, const Problem& problem, RandomKey key) {
  settings.programs_per_class = settings.population = settings.generations = settings.max_nodes = std::nullopt;
  settings.mutation = {};  // the user's own may count on their max_nodes
  settings.crossover = {};
  complete(settings, problem);
  return blueprint_of(settings, problem, key);
}

}  // namespace evopulse::np::boosted
