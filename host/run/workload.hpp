#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/study.hpp>

#include "host/io/bytes.hpp"

// What the run loop asks of ants and of Neural Programming. In return it gives both of them sweeps, repeats, islands,
// ranks, callbacks, checkpoints and run folders. A step is the work behind one row of history.
namespace evopulse {

struct Migration {
  int islands = 1;
  int every = 0;  // steps between migrations
  int migrants = 0;
};

// A run ends at the first step at which a column of its history is at least this value.
struct Target {
  std::string column;
  double value = 0;
};

// One point of a sweep.
struct Plan {
  NamedValues settings;  // all that decides the result, with defaults filled in; includes "seed" and "generations"
  std::vector<std::string> columns;
  int steps = 0;
  std::int64_t evaluations_per_step = 0;  // on one island
  Migration migration{};
  std::optional<Target> target{};
  std::string shape{};  // islands of equal shape may share a batch
  Memory memory{};      // the most that one island needs

  // Whether a run of more generations begins as this one does. If not, raising them on resume starts the run again.
  bool extendable = true;
};

// One population. A run without islands is island 0.
struct Island {
  std::size_t point = 0;
  std::uint64_t seed = 0;
  int index = 0;
  Bytes state{};  // from Batch::save, on any backend; empty at step 0
};

// The best that an island has found so far.
struct Champion {
  std::vector<double> merit;  // the run takes the greatest, lexicographically; ties go to the lower island
  NamedValues results;
  std::string details;
  std::string best;
};

// Islands of one shape, all at the same step, which share launches. Each behaves as it would alone.
class Batch {
 public:
  virtual ~Batch() = default;

  // The most steps that `advance` takes at once. A batch that takes several must itself halt islands at their target.
  virtual int queue_depth() const { return 1; }

  // Advances the listed islands (in rising order), and returns the new rows of each. One left out is never listed
  // again.
  virtual std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int steps) = 0;

  // These are called after at least one step in this batch. If `is_thread_safe`, several threads ask for the champions
  // of different islands at once.
  virtual Champion champion(std::size_t island) = 0;
  virtual void save(std::size_t island, ByteWriter& writer) = 0;
  virtual bool is_thread_safe() const { return false; }

  // Migration happens just before a step, so possibly straight after a restore. All emigrants are taken first.
  virtual Bytes emigrants(std::size_t island) = 0;
  virtual void immigrate(std::size_t island, const Bytes& migrants) = 0;
};

class Workload {
 public:
  virtual ~Workload() = default;

  // What a Study says of its workload: `workload`, `fingerprint`, `best_file` and `measure`.
  virtual Study blank_study() const = 0;

  // A JSON object from which `verify` can load the trails or signals again.
  virtual std::string inputs() const = 0;

  // One for each point. Throws InputError for bad settings, and does no heavy work.
  virtual std::vector<Plan> plans(const Backend& backend) const = 0;

  virtual std::unique_ptr<Batch> start(std::vector<Island> islands, int steps_done, const Backend& backend) const = 0;

  // A run's row from those of its two or more islands.
  virtual Generation merge(std::size_t point, std::span<const Generation> islands) const = 0;

  // The text of report.html.
  virtual std::string report(const Study& study, const Backend& backend) const = 0;
};

Study run_study(const Workload& workload, const Control& control);

// The options that both workloads share. Settings has members of these names.
template <class Settings>
void add_run_options(std::vector<Option<Settings>>& options) {
  constexpr double kLargestSeed = 0x1p53 - 1;  // exact in every JSON reader
  options.insert(
      options.end(),
      {option(&Settings::islands, {"islands", "Populations of this size, joined in a ring", 1, 65536}),
       option(&Settings::migrate_every, {"migrate_every", "Generations between migrations", 1, 1e9}),
       option(&Settings::migrants, {"migrants", "The best individuals that each island sends to the next", 0, 1e9}),
       option(&Settings::seed, {"seed", "One seed gives one run on every backend", 0, kLargestSeed})});
}

}  // namespace evopulse
