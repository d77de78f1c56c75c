#include <evopulse/ant/evolve.hpp>

#include "host/run/workload.hpp"

namespace evopulse::ant {

std::span<const Option<Settings>> Settings::options() {
  static const std::vector<Option<Settings>> all = [] {
    constexpr double kMostMutation = 30;  // a weight and its change then fit in 16 bits
    std::vector<Option<Settings>> options{
        option(&Settings::population, {"population", "Ants in each generation", 1, 2e9}),
        option(&Settings::hidden, {"hidden", "Hidden units in each ant", 0, kMostHidden}),
        option(&Settings::mutation_factor,
               {"mutation_factor", "The most by which a child's weight differs from its parent's", 0, kMostMutation}),
        option(&Settings::selective_strength,
               {"selective_strength", "The share of each generation, from the top, that has children", 0, 1}),
        option(&Settings::generations, {"generations", "Generations to score, the random one included", 1, 1e7}),
        option(&Settings::direct_links, {"direct_links", "Whether the senses have links straight to the outputs"}),
        option(&Settings::steps, {"steps", "Steps on every trail, in place of each trail's own", 0, kMostSteps}),
        option(&Settings::stop_at, {"stop_at", "Stop as soon as an ant eats this much", 0, 1e9}),
        option(&Settings::breed_on,
               {"breed_on", "Where a GPU run selects and mutates; the result is the same", 0, 0, {"device", "host"}})};
    add_run_options(options);
    return options;
  }();
  return all;
}

}  // namespace evopulse::ant
