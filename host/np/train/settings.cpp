#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/np/evolution/pools.hpp"
#include "host/np/train/recipe.hpp"
#include "host/np/train/settings.hpp"
#include "host/run/stored.hpp"

namespace evopulse::np {
namespace {

std::vector<Option<Settings>> option_table() {
  std::vector<Option<Settings>> table{
      option(
          &Settings::recipe,
          {"recipe", "How the classifier is built; boosted if given a file, else paper", 0, 0, {"paper", "boosted"}}),
      option(&Settings::operators,
             {"operators", "Guided by credit, uniform, or fresh random programs", 0, 0, {"irnp", "random", "search"}}),
      option(&Settings::guided, {"guided", "The operators that IRNP guides, such as swap_arcs+crossover"}),
      option(&Settings::unguided, {"unguided", "The operators that IRNP leaves uniform"}),
      option(&Settings::population,
             {"population", "Programs in all pools (paper recipe: 70 a class), or in each (boosted)", 1, 1e8}),
      option(&Settings::generations, {"generations", "Generations after the random one (paper recipe: 50)", 0, 1e8}),
      option(&Settings::pulses, {"pulses", "Updates of a program on each signal (paper recipe: 20)", 1, kMaxPulses}),
      option(&Settings::functions,
             {"functions", "What nodes may compute, such as add,average, or all", 0, 0, {}, true}),
      option(&Settings::max_nodes, {"max_nodes", "The most nodes in a program (paper recipe: 48)", 2, kMaxNodes}),
      option(&Settings::tournament, {"tournament", "Programs that compete to be a parent (paper recipe: 7)", 1, 1000}),
      option(&Settings::mutation_rate,
             {"mutation_rate", "The share of children made by mutation (default: 0.7)", 0, 1}),
      option(&Settings::crossover_rate,
             {"crossover_rate", "The share of children made by crossover (default: 0.25)", 0, 1}),
      option(&Settings::noise_penalty,
             {"noise_penalty", "What scatter within a class adds to the error (paper recipe: 5)", 0, 1000}),
      option(&Settings::programs_per_class,
             {"programs_per_class", "The size of the model (paper recipe: 3)", 1, 10000}),
      option(&Settings::stop_at, {"stop_at", "Stop at this training accuracy, from 0 to 1", -1e300, 1e300})};
  add_run_options(table);
  return table;
}

std::vector<std::string> split_names(std::string_view text, char separator) {
  std::vector<std::string> names(1);
  for (const char letter : text) {
    if (letter == separator) names.emplace_back();
    if (letter != separator && letter != ' ') names.back() += letter == '-' ? '_' : letter;
  }
  return names;
}

Guidance guidance_named(std::string_view text, std::string_view option) {
  Guidance guidance;
  if (text == "all") return guidance.set();
  if (text == "none") return guidance;
  for (const std::string& name : split_names(text, '+')) {
    const auto* found = std::ranges::find(kVariationNames, name);
    if (found == kVariationNames.end()) {
      throw InputError(fmt::format("{} must be all, none, or some of {} joined by '+', not '{}'", option,
                                   fmt::join(kVariationNames, ", "), text));
    }
    guidance.set(found - kVariationNames.begin());
  }
  return guidance;
}

Function function_named(const std::string& name) {
  if (const auto function = find_function(name)) return *function;
  std::vector<std::string_view> known;
  for (const FunctionInfo& function : functions()) known.push_back(function.name);
  throw InputError(fmt::format("there is no function '{}'; there are {}", name, fmt::join(known, ", ")));
}

// A rate that is not given is the usual one, or what the other rate leaves.
double rate_or(std::optional<double> given, double usual, std::optional<double> other) {
  constexpr double kDigits = 1e12;  // so that 0.9 leaves 0.1, and not 0.09999999999999998
  return given.value_or(std::min(usual, std::round((1 - other.value_or(0)) * kDigits) / kDigits));
}

}  // namespace

std::span<const Option<Settings>> Settings::options() {
  static const std::vector<Option<Settings>> table = option_table();
  return table;
}

std::vector<Function> functions_of(const Settings& settings) {
  std::vector<Function> chosen;
  if (settings.functions == "all") {
    for (std::size_t index = 0; index < functions().size(); ++index) chosen.push_back(static_cast<Function>(index));
    return chosen;
  }
  for (const std::string& name : split_names(settings.functions.value(), ',')) chosen.push_back(function_named(name));
  return chosen;
}

Breeding breeding_of(const Settings& settings, Breeding defaults) {
  const Guidance guided = guidance_named(settings.guided, "guided") & ~guidance_named(settings.unguided, "unguided");
  defaults.guided = settings.operators == "irnp" ? guided : Guidance();
  defaults.random_search = settings.operators == "search";
  defaults.mutation_rate = rate_or(settings.mutation_rate, Breeding().mutation_rate, settings.crossover_rate);
  defaults.crossover_rate = rate_or(settings.crossover_rate, Breeding().crossover_rate, settings.mutation_rate);
  defaults.max_nodes = settings.max_nodes.value_or(defaults.max_nodes);
  defaults.tournament = settings.tournament.value_or(defaults.tournament);
  defaults.selection = settings.selection;
  defaults.mutation = settings.mutation;
  defaults.crossover = settings.crossover;
  return defaults;
}

void take_paper_defaults(Settings& settings, int pools) {
  const Breeding breeding;
  settings.population = settings.population.value_or(70 * pools);
  settings.generations = settings.generations.value_or(50);
  settings.pulses = settings.pulses.value_or(20);
  settings.functions =
      settings.functions.value_or("CONSTANT,CLOCK,ADD,SUBTRACT,MULTIPLY,READ,WRITE,POINT,AVERAGE,OUTPUT");
  settings.max_nodes = settings.max_nodes.value_or(breeding.max_nodes);
  settings.tournament = settings.tournament.value_or(breeding.tournament);
  const int smallest_pool = *settings.population / pools;
  if (smallest_pool < 2) {
    throw InputError(
        fmt::format("population must be at least {}, two for each pool, not {}", 2 * pools, *settings.population));
  }
  if (settings.islands > 1 && settings.migrants >= smallest_pool) {
    throw InputError(
        fmt::format("migrants must be fewer than the {} programs of a pool, not {}", smallest_pool, settings.migrants));
  }
}

Breeding paper_breeding(const Settings& settings, std::size_t channels) {
  return breeding_of(settings, {.draw_node = uniform_nodes(functions_of(settings), channels), .channels = channels});
}

Plan pool_plan(const Settings& settings, std::span<const char* const> columns) {
  return {.columns = {columns.begin(), columns.end()},
          .steps = *settings.generations + 1,
          .evaluations_per_step = *settings.population,
          .memory = pool_memory(*settings.population, *settings.max_nodes)};
}

Plan with_settings(Plan plan, Settings settings, std::string_view target_column) {
  // Misspelt names are refused before any work starts.
  if (settings.functions) functions_of(settings);
  const Breeding breeding = breeding_of(settings, {});
  if (breeding.mutation_rate + breeding.crossover_rate > 1 + 1e-9) {
    throw InputError(fmt::format("mutation_rate {} and crossover_rate {} add up to more than 1", breeding.mutation_rate,
                                 breeding.crossover_rate));
  }
  settings.mutation_rate = breeding.mutation_rate;
  settings.crossover_rate = breeding.crossover_rate;

  plan.settings = checked_values(settings);
  plan.settings.insert(plan.settings.end(), {{"selection", name_of(settings.selection)},
                                             {"mutation", name_of(settings.mutation)},
                                             {"crossover", name_of(settings.crossover)}});
  plan.migration = {settings.islands, settings.migrate_every, settings.migrants};
  if (settings.stop_at) plan.target = Target{std::string(target_column), *settings.stop_at};
  return plan;
}

}  // namespace evopulse::np
