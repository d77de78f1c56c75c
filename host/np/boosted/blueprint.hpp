// What the settings and the size of the data make of a boosted run.
#pragma once

#include <cstddef>

#include <evopulse/np/train.hpp>

#include "host/np/boosted/search.hpp"

namespace evopulse::np::boosted {

struct Blueprint {
  Rules rules;
  Effort effort;
  std::size_t programs = 0;
  std::size_t rounds = 0;
  bool distilled = false;
  RandomKey key;

  std::size_t most_taps() const { return programs * rules.breeding.max_nodes; }
  std::size_t programs_before(std::size_t round) const { return programs * round / rounds; }
  std::size_t programs_in(std::size_t round) const { return programs_before(round + 1) - programs_before(round); }
};

// Fills in the defaults, and throws InputError for what the recipe cannot do.
void complete(Settings& settings, const Problem& problem);

// These take completed settings.
Blueprint blueprint_of(const Settings& settings, const Problem& problem, RandomKey key);
// The large orchestra that a distilled one learns from: the same rules, at the default size and effort.
Blueprint teacher_blueprint(Settings settings, const Problem& problem, RandomKey key);

// The pools that evolve side by side in a round of a distilled orchestra.
inline constexpr std::size_t kDistillingPools = 16;

}  // namespace evopulse::np::boosted
