// What `np::train` asks of a way to build a classifier, and what such recipes share.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/np/operators.hpp>
#include <evopulse/np/train.hpp>

#include "host/run/workload.hpp"

namespace evopulse::np {

struct Recipe {
  std::string_view name;

  // Fills in the defaults, and throws InputError for what the recipe cannot do.
  void (*complete)(Settings& settings, const Problem& problem);

  // From completed settings. The caller fills in `settings`, `migration` and `target`.
  // The columns start with generation, train_accuracy, test_accuracy and nodes.
  Plan (*plan)(const Settings& settings, const Problem& problem, const Backend& backend);

  // Island::point indexes `points`, which are completed. They and `problem` outlive the batch.
  std::unique_ptr<Batch> (*start)(const Problem& problem, std::span<const Settings> points, std::vector<Island> islands,
                                  int steps_done, const Backend& backend);
};

extern const Recipe kPaperRecipe;
extern const Recipe kBoostedRecipe;

// The recipe that the settings ask for, or else the default for this problem.
std::string recipe_name(const Settings& settings, const Problem& problem);

// The functions that `settings.functions` names. It must be set.
std::vector<Function> functions_of(const Settings& settings);

// `defaults` with what the settings decide: rates, guidance, the user's own operators, and max_nodes and tournament if
// they are set.
Breeding breeding_of(const Settings& settings, Breeding defaults);

}  // namespace evopulse::np
