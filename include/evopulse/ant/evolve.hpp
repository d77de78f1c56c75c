#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/trail.hpp>
#include <evopulse/random.hpp>
#include <evopulse/settings.hpp>
#include <evopulse/study.hpp>

namespace evopulse::ant {

struct Settings;

// What a user's operator knows of the generation that it breeds. Operators are called on the thread that called
// `evolve`, once for each run and generation from the second on: selection, then crossover, then mutation.
struct Breeding {
  const Settings& settings;
  int generation;
  RandomKey key;  // differs between seeds, islands and the three operators

  Random random(std::size_t child) const { return Random(key, generation, child); }
};

// Given the last generation's scores, best first, names each child's parent by its place among them.
using Selection =
    Operator<void(std::span<const std::int32_t> scores, std::span<std::uint32_t> parents, const Breeding&)>;

// Children and mates are [ant][source][unit], in 1024ths. Each child starts as a copy of its parent, and its mate is
// the parent of another child, drawn at random. The weights are clamped afterwards.
using Crossover =
    Operator<void(std::span<std::int16_t> children, std::span<const std::int16_t> mates, const Breeding&)>;
using Mutation = Operator<void(std::span<std::int16_t> children, const Breeding&)>;

struct Settings {
  std::int64_t population = 10'000;
  int hidden = 5;
  double mutation_factor = 0.2;
  double selective_strength = 0.2;
  int generations = 20;
  bool direct_links = true;
  std::optional<int> steps{};  // on every trail, in place of its own
  std::optional<int> stop_at{};
  std::string breed_on = "device";  // or "host"; it changes no result, and matters only with a GPU

  int islands = 1;
  int migrate_every = 10;
  std::int64_t migrants = 10;
  std::uint64_t seed = 1;

  // Any of these means breeding on the host.
  Selection selection{};  // in place of keeping the top `selective_strength`
  Crossover crossover{};  // there is none by default
  Mutation mutation{};    // in place of moving every weight by up to `mutation_factor`

  static std::span<const Option<Settings>> options();
};

// Runs each point `control.repeats` times. A run's history has the columns generation (from 1), best, mean, nonzero
// and nonzero_mean, its results are best_score and best_generation, and `parse_ant(run.best)` is its best ant.
Study evolve(const std::vector<Trail>& trails, const std::vector<Settings>& points, const Control& control = {});

// The ants that a run scored last, island after island. Needs Control::keep_states.
Population last_population(const Run& run, const Backend& backend = Backend({.kind = BackendKind::cpu}));

// Huland's simulations, with each of his claims beside what was measured. Under `control.out`, each experiment has a
// run folder.
Reproduction reproduce(const Control& control, std::int64_t population = Settings().population, std::uint64_t seed = 1);

}  // namespace evopulse::ant
