// Evolves Neural Programming graphs: classifiers, or programs under the user's own fitness.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <evopulse/dataset.hpp>
#include <evopulse/np/operators.hpp>
#include <evopulse/np/signals.hpp>
#include <evopulse/settings.hpp>
#include <evopulse/study.hpp>

namespace evopulse::np {

// What is left empty takes the recipe's default. docs/neural-programming.md describes each.
struct Settings {
  std::optional<std::string> recipe{};  // "paper" or "boosted"; boosted if there are training signals
  std::string operators = "irnp";       // "irnp", "random" or "search"
  std::string guided = "all";           // which operators IRNP guides: names joined by '+', "all" or "none"
  std::string unguided = "none";        // and which of those it does not
  std::optional<int> population{};
  std::optional<int> generations{};
  std::optional<int> pulses{};
  std::optional<std::string> functions{};  // names joined by commas, or "all"
  std::optional<int> max_nodes{};
  std::optional<int> tournament{};
  std::optional<double> mutation_rate{};  // if only one rate is given, the other makes room for it
  std::optional<double> crossover_rate{};
  std::optional<double> noise_penalty{};  // the paper's recipe only
  std::optional<int> programs_per_class{};
  std::optional<double> stop_at{};  // a training accuracy, or a fitness under the user's own

  int islands = 1;
  int migrate_every = 5;
  int migrants = 2;
  std::uint64_t seed = 1;

  // The user's own operators, in place of the built-in ones.
  Selection selection{};
  Mutation mutation{};
  Crossover crossover{};

  static std::span<const Option<Settings>> options();
};

// Files of labelled signals.
struct ProblemFiles {
  std::filesystem::path training;
  std::filesystem::path test{};  // may be empty
  ReadOptions reading{};         // for both, except `labels_file`
  std::filesystem::path test_labels{};
  double validation = 0;              // without a test file: the share of `training` to hold out and test on
  std::uint64_t validation_seed = 1;  // apart from the runs' seeds, so that all runs of a study see one split
};

// What to classify. With no training signals, each run manufactures the paper's from its seed.
struct Problem {
  std::shared_ptr<const Dataset> training{};
  std::shared_ptr<const Dataset> test{};  // optional; only ever scored. Its classes start with those of `training`
  std::optional<ProblemFiles> files{};    // where they came from, for `verify`
};

Problem load_problem(const ProblemFiles& files);

// The signals that a run with this seed manufactures: three noisy levels, 210 to train on and 900 to test.
Problem manufactured_problem(std::uint64_t seed);

// Each run's `best` is a model file, and its `results` hold train_accuracy, test_accuracy, their balanced forms and
// nodes. Its `details` hold the classes and the confusion matrices.
Study train(const Problem& problem, const std::vector<Settings>& points = {{}}, const Control& control = {});

// One generation's responses, from 0 to 256.
struct Responses {
  std::span<const Program> programs;
  std::size_t signals = 0;
  std::span<const float> values;  // [program][signal]

  std::span<const float> of(std::size_t program) const { return values.subspan(program * signals, signals); }
};

// Gives each program a score, where more is better and NaN is worst. It runs on the calling thread.
using Fitness = Operator<void(const Responses&, std::span<double> scores)>;

struct Task {
  Signals signals;
  Fitness fitness;
  std::vector<double> targets{};  // optional: a number for each signal, from which IRNP takes its credit
};

// Evolves one pool for each run, with the paper's operators. Each run's `best` is a programs file that holds the
// fittest program, and its `results` hold best_fitness and nodes.
Study evolve(const Task& task, const std::vector<Settings>& points = {{}}, const Control& control = {});

// The program that a run of `evolve` found.
Program best_program(const Run& run);

// The paper's experiment: `control.repeats` paired runs with guided and with uniform operators.
struct IrnpReproduction {
  Reproduction reproduction;
  std::vector<double> irnp;  // mean test accuracy by generation
  std::vector<double> random;
  double generation_ratio = 0;
  double overhead = 0;
  double irnp_seconds_to_99 = 0;  // NaN if never
  double random_seconds_to_99 = 0;
};

IrnpReproduction reproduce_irnp(const Settings& settings, const Control& control);

}  // namespace evopulse::np
