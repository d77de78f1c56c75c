#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/settings.hpp>

namespace evopulse {

using Bytes = std::vector<std::byte>;

struct ScoreCount {
  std::int64_t score = 0;
  std::int64_t count = 0;

  bool operator==(const ScoreCount&) const = default;
};

// One row of a history. It holds no timings, so it is the same on every backend.
struct Generation {
  std::vector<double> values;           // one for each column; NaN where there is none
  std::vector<ScoreCount> histogram{};  // ants only: the scores that occur, in rising order
};

struct History {
  std::vector<std::string> columns;  // the first is "generation"
  std::vector<Generation> rows{};

  std::size_t index_of(std::string_view column) const;
  std::vector<double> column(std::string_view name) const;
};

// The outcome of one setting with one seed.
struct Run {
  std::size_t point = 0;  // the repeats of a setting share this
  std::uint64_t seed = 0;
  NamedValues settings;
  History history;
  NamedValues results;  // such as best_score or test_accuracy
  std::string details;  // further results that are not single values, as a JSON object; may be empty
  std::string best;     // the best ant or the model, as its JSON file
  bool finished = false;
  std::optional<std::int64_t> evaluations_to_target;  // set once the run reaches `stop_at`
  std::vector<Bytes> states;                          // each island's last state, with Control::keep_states
};

// A run, or a sweep of them, in order of point and then repeat.
struct Study {
  std::string workload;  // "ant" or "np"
  std::string backend;
  std::string hardware;
  std::string fingerprint;         // of the trails or the data
  std::string best_file;           // the name of a single run's best individual in a run folder
  std::string measure;             // the history's column that shows progress best
  std::vector<std::string> swept;  // the settings that differ between points
  std::vector<Run> runs;
  double seconds = 0;

  bool finished() const;
};

// A mean over repeats, with its 95% interval by Student's t. With one repeat the interval is NaN.
struct Estimate {
  double mean = 0;
  double low = 0;
  double high = 0;
};

Estimate estimate(std::span<const double> sample);

struct NamedEstimate {
  std::string name;
  Estimate estimate;
};

// The repeats of one setting.
struct Summary {
  NamedValues settings;  // the swept ones
  std::span<const Run> runs;
  std::vector<NamedEstimate> results;  // with `stop_at`, also success_rate and evaluations_to_target

  // A column of the history by generation. A run that stopped early keeps its last value.
  std::vector<Estimate> curve(std::string_view column) const;
};

// The summaries point into `study`.
std::vector<Summary> summarise(const Study& study);

// The processes that share a study, such as MPI's ranks. All of them make the same calls in the same order.
class Ranks {
 public:
  virtual ~Ranks() = default;
  virtual int rank() const = 0;
  virtual int size() const = 0;

  // How many of them share this one's memory, itself included.
  virtual int on_this_machine() const = 0;

  // Sends `outgoing[r]` to rank r, and returns what each rank sent to this one.
  virtual std::vector<Bytes> exchange(std::vector<Bytes> outgoing) = 0;
};

// How a study is carried out. Apart from `repeats`, nothing here changes a result.
struct Control {
  BackendOptions backend{};
  int repeats = 1;  // repeat r of every point uses its seed + r

  std::filesystem::path out{};  // the run folder; none if empty
  bool force = false;           // replace a run that `out` holds
  bool resume = false;          // start, continue or find finished the run in `out`
  double checkpoint_seconds = 60;

  std::uint64_t memory_limit = 0;  // bytes for one batch of runs; 0: what suits the backend
  bool keep_states = false;
  bool keep_histograms = true;  // they are most of an ant history's memory; a run with a folder always keeps them

  // Called after every generation of every run, with the history so far. Returning false ends that run.
  std::function<bool(const Run&)> on_generation{};

  // Called several times a second with the share of the work done. Returning false writes a checkpoint and throws
  // Stopped.
  std::function<bool(const Study&, double)> on_progress{};

  Ranks* ranks = nullptr;
};

// A statement from a published study, beside what was measured.
struct Claim {
  std::string published;
  std::string measured;
  std::optional<bool> holds;  // empty if it was not measured

  const char* verdict() const { return !holds ? "not measured" : *holds ? "holds" : "does not hold"; }
};

struct Experiment {
  std::string name;  // also its folder under `out`
  std::string title;
  Study study;
};

struct Reproduction {
  std::string title;
  std::vector<Experiment> experiments;
  std::vector<Claim> claims;
};

// Compares a stored study with the same study run again. Returns the first difference, or nothing if there is none.
std::optional<std::string> verify(const std::filesystem::path& folder, const Control& control = {});

}  // namespace evopulse
