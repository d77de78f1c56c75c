// Scores batches of programs on batches of signals. Every result is an integer, and the same on every backend.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/np/program.hpp>
#include <evopulse/np/signals.hpp>

namespace evopulse::np {

// Responses and node means are in 256ths, from 0 to this.
inline constexpr std::int32_t kFullResponse = 65536;
// The most that a target's weights may add up to, so that every moment fits 64 bits.
inline constexpr std::int64_t kMaxTotalWeight = std::int64_t{1} << 30;

// One program on every signal of one loaded set.
struct Job {
  const Program* program = nullptr;
  int set = 0;
  int target = 0;  // read only for moments; it must have as many values as the set has signals
  int pulses = 20;
};

// Sums over the signals, of a response or node mean r with the target's weight w and value y.
struct Moments {
  std::int64_t wr = 0;
  std::int64_t wrr = 0;
  std::int64_t wry = 0;

  friend bool operator==(const Moments&, const Moments&) = default;
};

// The sums that depend on the target alone.
struct TargetMoments {
  std::int64_t w = 0;
  std::int64_t wy = 0;
  std::int64_t wyy = 0;
};

// The weighted mean of (r - y)^2, in the units of r and y.
double mean_squared_error(const Moments& moments, const TargetMoments& target);

// The weighted least-squares line y = slope * r + intercept. Slope and r_squared are 0 if r or y never varies.
struct LineFit {
  double slope = 0;
  double intercept = 0;
  double r_squared = 0;  // explicit credit is its square root
};
LineFit fit_line(const Moments& moments, const TargetMoments& target);

// Which results to compute. Either kind of node result keeps every node, live or not.
struct Wanted {
  bool responses = false;
  bool moments = false;
  bool node_means = false;    // each node's mean over the pulses, pulse t weighing t
  bool node_moments = false;  // the moments of those means
  bool prune = true;          // false runs every node but the constants on every pulse, for benchmarks
};

// Counted in node-pulses: one function node, on one signal, for one pulse. Constants do not count.
struct Work {
  std::uint64_t executed = 0;
  std::uint64_t skipped = 0;  // dead, settled, or computed once for all signals
};

// The results of one call, by job. What was not wanted is empty.
struct Scores {
  // Where a job's results start in the arrays below.
  struct Place {
    std::size_t response = 0;
    std::size_t node = 0;
    std::size_t node_mean = 0;
  };

  std::vector<std::int32_t> responses;   // [job][signal]
  std::vector<Moments> moments;          // [job]
  std::vector<std::int32_t> node_means;  // [job][node][signal]
  std::vector<Moments> node_moments;     // [job][node]
  std::vector<Place> places;             // one for each job, and one for the end
  Work work;

  [[nodiscard]] std::span<const std::int32_t> responses_of(std::size_t job) const {
    return std::span(responses).subspan(places[job].response, places[job + 1].response - places[job].response);
  }
  [[nodiscard]] std::span<const std::int32_t> node_means_of(std::size_t job, std::size_t node) const {
    const std::size_t signals = places[job + 1].response - places[job].response;
    return std::span(node_means).subspan(places[job].node_mean + (node * signals), signals);
  }
  [[nodiscard]] std::span<const Moments> node_moments_of(std::size_t job) const {
    return std::span(node_moments).subspan(places[job].node, places[job + 1].node - places[job].node);
  }
};

// Equally long signals in the GPU's memory, as contiguous floats in [0, 256]: [signal][channel][position].
struct DeviceSignals {
  const float* values = nullptr;
  std::size_t signals = 0;
  std::size_t channels = 1;
  std::size_t length = 0;
};

class Scorer;

// Holds signal sets and targets where they are scored, and keeps its buffers between calls. It spreads each call
// over the backend's threads; one Evaluator takes one call at a time. Bad input throws InputError.
class Evaluator {
 public:
  explicit Evaluator(const Backend& backend);
  // With a scorer of one's own (kernels/np/scorer.hpp), such as the tests' stand-in for a GPU.
  Evaluator(const Backend& backend, std::unique_ptr<Scorer> scorer);
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  // Copies signals in as set number `set` (small numbers of the caller's choice), replacing what it held. A node's
  // channel indexes `channels`, which are all derived now; with none, it indexes the signals' own channels.
  void load_signals(int set, const Signals& signals, std::span<const Channel> channels = {});

  // The same from GPU memory, with no trip to the host; cuda only. Waits for CUDA's legacy default stream first.
  void load_signals(int set, const DeviceSignals& signals);

  // Copies in target number `target`: for each signal a value within kFullResponse of 0, and a weight of 0 or more
  // (all 1 if there are none).
  TargetMoments load_target(int target, std::span<const std::int32_t> values,
                            std::span<const std::int32_t> weights = {});

  // The result lasts until the next call.
  const Scores& score(std::span<const Job> jobs, const Wanted& wanted);

  // The responses as floats in [0, 256], [job][signal], ready in GPU memory that lasts as long as the result; cuda
  // only.
  std::shared_ptr<float> score_to_device(std::span<const Job> jobs);

 private:
  friend class TapReader;
  // The last call once more, after its sets were loaded with as many signals and channels again. Nothing is flattened.
  const Scores& score_again(std::span<const Job> jobs, const Wanted& wanted);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace evopulse::np
