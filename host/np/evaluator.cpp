#include <evopulse/np/evaluator.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include <evopulse/error.hpp>

#include "host/np/flatten.hpp"
#include "kernels/cuda/gpu.hpp"
#include "kernels/np/gpu.hpp"
#include "kernels/np/scorer.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {
namespace {

constexpr int kMostNumbered = 1 << 24;
constexpr std::size_t kMostSignals = std::size_t{1} << 30U;

void check_number(int number, std::string_view what) {
  if (number < 0 || number >= kMostNumbered) {
    throw InputError(fmt::format("a {}'s number must be from 0 to {}, not {}", what, kMostNumbered - 1, number));
  }
}

std::unique_ptr<Scorer> make_scorer(const Backend& backend) {
  if constexpr (kHaveCuda) {
    if (backend.kind() == BackendKind::cuda) return make_gpu_scorer(backend, make_cuda_device(backend.device()));
  }
  return backend.kind() == BackendKind::reference ? make_reference_scorer(backend) : make_cpu_scorer(backend);
}

// Growing by resize() would copy the old results.
template <class Item>
void make_room(std::vector<Item>& items, std::size_t size) {
  if (size > items.capacity()) items = {};
  items.resize(size);
}

}  // namespace

struct Evaluator::State {
  struct LoadedSet {
    std::size_t signals;
    std::size_t channels;
  };
  struct LoadedTarget {
    std::size_t signals;
    TargetMoments moments;
  };

  Backend backend;
  std::unique_ptr<Scorer> scorer;
  std::vector<std::optional<LoadedSet>> sets;
  std::vector<std::optional<LoadedTarget>> targets;
  std::vector<FlatChunk> chunks;
  Scores scores;

  void score(std::span<const Job> jobs, const Wanted& wanted, float* device_responses, bool is_flat = false) {
    if (jobs.empty()) return;
    // A GPU has only some of the chunks flattened at a time, and they must still keep all the threads busy.
    const std::size_t per_chunk =
        std::clamp<std::size_t>(jobs.size() / ((8 * backend.threads()) - 7), 8, scorer->is_on_gpu() ? 32 : 256);
    const std::size_t chunk_count = divide_up(jobs.size(), per_chunk);
    if (chunks.size() < chunk_count) chunks.resize(chunk_count);
    const auto flat = std::span(chunks).first(chunk_count);
    const auto fill = [&](std::size_t first, std::size_t count) {
      if (!is_flat) fill_chunks(jobs, wanted, per_chunk, first, count);
    };
    scorer->score({jobs, flat, fill, wanted, device_responses}, scores);
    for (const FlatChunk& chunk : flat) {
      scores.work.executed += chunk.work.executed;
      scores.work.skipped += chunk.work.skipped;
    }
    if (!wants_nodes(wanted)) return;
    backend.parallel_for(flat.size(), 16, [&](std::size_t begin, std::size_t end) {
      for (const FlatChunk& chunk : flat.subspan(begin, end - begin)) {
        for (const FoldedNode& node : chunk.folded) fill_folded(node, jobs[node.job], wanted);
      }
    });
  }

  void check(const Job& job, const Wanted& wanted) const {
    if (job.program == nullptr) throw InputError("a job has no program");
    if (job.pulses < 1 || job.pulses > kMaxPulses) {
      throw InputError(fmt::format("pulses must be from 1 to {}, not {}", kMaxPulses, job.pulses));
    }
    if (job.set < 0 || job.set >= std::ssize(sets) || !sets[job.set]) {
      throw InputError(fmt::format("no signals are loaded as set {}", job.set));
    }
    if (!wanted.moments && !wanted.node_moments) return;
    if (job.target < 0 || job.target >= std::ssize(targets) || !targets[job.target]) {
      throw InputError(fmt::format("target {} is not loaded", job.target));
    }
    if (targets[job.target]->signals != sets[job.set]->signals) {
      throw InputError(fmt::format("target {} has {} values, but set {} has {} signals", job.target,
                                   targets[job.target]->signals, job.set, sets[job.set]->signals));
    }
  }

  void place_results(std::span<const Job> jobs, const Wanted& wanted) {
    scores.places.clear();
    scores.work = {};
    Scores::Place next;
    for (const Job& job : jobs) {
      check(job, wanted);
      scores.places.push_back(next);
      next.response += sets[job.set]->signals;
      next.node += job.program->nodes.size();
      next.node_mean += job.program->nodes.size() * sets[job.set]->signals;
    }
    scores.places.push_back(next);
    const std::size_t responses = wanted.responses ? next.response : 0;
    const std::size_t node_means = wanted.node_means ? next.node_mean : 0;
    if (responses > scores.responses.capacity() || node_means > scores.node_means.capacity()) {
      require_memory_if_large(backend, {.host = (responses + node_means) * sizeof(std::int32_t)});
    }
    make_room(scores.responses, responses);
    make_room(scores.node_means, node_means);
    scores.moments.assign(wanted.moments ? jobs.size() : 0, {});
    scores.node_moments.assign(wanted.node_moments ? next.node : 0, {});
  }

  // Checks the programs too. The reference runs the graphs as they are, so its chunks hold only their work.
  void fill_chunks(std::span<const Job> jobs, const Wanted& wanted, std::size_t per_chunk, std::size_t first,
                   std::size_t count) {
    backend.parallel_for(count, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = first + begin; index < first + end; ++index) {
        chunks[index].clear();
        for (std::size_t job = index * per_chunk; job < std::min((index + 1) * per_chunk, jobs.size()); ++job) {
          add_job(jobs[job], job, wanted, chunks[index]);
        }
      }
    });
  }

  void add_job(const Job& job, std::size_t index, const Wanted& wanted, FlatChunk& chunk) const {
    const LoadedSet& set = *sets[job.set];
    try {
      validate(*job.program, set.channels);
    } catch (const InputError& error) {
      throw InputError(fmt::format("program {}: {}", index, error.what()));
    }
    if (backend.kind() == BackendKind::reference) {
      chunk.work.executed += node_pulses(job, set.signals);
    } else {
      flatten(job, index, scores.places[index], set.signals, wanted, chunk);
    }
  }

  void fill_folded(const FoldedNode& node, const Job& job, const Wanted& wanted) {
    const Scores::Place& place = scores.places[node.job];
    const std::size_t signals = sets[job.set]->signals;
    if (wanted.node_means)
      std::fill_n(scores.node_means.data() + place.node_mean + (node.node * signals), signals, node.mean);
    if (wanted.node_moments) {
      const TargetMoments& target = targets[job.target]->moments;
      scores.node_moments[place.node + node.node] = {target.w * node.mean, target.w * node.mean * node.mean,
                                                     target.wy * node.mean};
    }
  }
};

Evaluator::Evaluator(const Backend& backend) : Evaluator(backend, make_scorer(backend)) {}
Evaluator::Evaluator(const Backend& backend, std::unique_ptr<Scorer> scorer)
    : state_(std::make_unique<State>(State{.backend = backend, .scorer = std::move(scorer)})) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::load_signals(int set, const Signals& signals, std::span<const Channel> channels) {
  check_number(set, "set");
  validate(signals);
  if (channels.size() > kMaxChannels) throw InputError(fmt::format("at most {} channels can be derived", kMaxChannels));
  for (const Channel& channel : channels) validate(channel, signals.channels);
  auto& loaded = numbered(state_->sets, set);
  loaded.reset();  // stays so if loading fails
  state_->scorer->load_signals(set, signals, channels);
  loaded = {signals.size(), channels.empty() ? signals.channels : channels.size()};
}

void Evaluator::load_signals(int set, const DeviceSignals& signals) {
  check_number(set, "set");
  if (!state_->scorer->is_on_gpu()) throw InputError("signals in GPU memory need the cuda backend");
  if (signals.length < 1 || signals.length > kMaxLength || signals.channels < 1 || signals.channels > kMaxChannels ||
      signals.signals > kMostSignals) {
    throw InputError(fmt::format("signals must have 1 to {} samples and 1 to {} channels, and number at most {}",
                                 kMaxLength, kMaxChannels, kMostSignals));
  }
  auto& loaded = numbered(state_->sets, set);
  loaded.reset();
  state_->scorer->load_device_signals(set, signals);
  loaded = {signals.signals, signals.channels};
}

TargetMoments Evaluator::load_target(int target, std::span<const std::int32_t> values,
                                     std::span<const std::int32_t> weights) {
  check_number(target, "target");
  if (!weights.empty() && weights.size() != values.size()) {
    throw InputError(fmt::format("a target has {} values but {} weights", values.size(), weights.size()));
  }
  const std::size_t padded = round_up<std::size_t>(values.size(), kLanes);
  Target loading{std::vector<std::int32_t>(padded), std::vector<std::int32_t>(padded)};
  Moments sums;
  std::int64_t total_weight = 0;
  for (std::size_t signal = 0; signal < values.size(); ++signal) {
    const std::int32_t value = loading.values[signal] = values[signal];
    const std::int32_t weight = loading.weights[signal] = weights.empty() ? 1 : weights[signal];
    total_weight += weight;
    if (value < -kFullResponse || value > kFullResponse) {
      throw InputError(fmt::format("a target's values must be from -{0} to {0}, not {1}", kFullResponse, value));
    }
    if (weight < 0 || total_weight > kMaxTotalWeight) {
      throw InputError(fmt::format("a target's weights must be 0 or more, and add up to at most {}", kMaxTotalWeight));
    }
    add_to_moments(sums, value, value, weight);
  }
  auto& loaded = numbered(state_->targets, target);
  loaded.reset();
  state_->scorer->load_target(target, std::move(loading));
  loaded = {values.size(), {total_weight, sums.wr, sums.wrr}};
  return loaded->moments;
}

const Scores& Evaluator::score(std::span<const Job> jobs, const Wanted& wanted) {
  state_->place_results(jobs, wanted);
  state_->score(jobs, wanted, nullptr);
  return state_->scores;
}

const Scores& Evaluator::score_again(std::span<const Job> jobs, const Wanted& wanted) {
  state_->place_results(jobs, wanted);
  state_->score(jobs, wanted, nullptr, true);
  return state_->scores;
}

std::shared_ptr<float> Evaluator::score_to_device(std::span<const Job> jobs) {
  if (!state_->scorer->is_on_gpu()) throw InputError("responses in GPU memory need the cuda backend");
  state_->place_results(jobs, {});
  auto responses = state_->scorer->allocate_on_gpu(state_->scores.places.back().response);
  state_->score(jobs, {}, responses.get());
  return responses;
}

}  // namespace evopulse::np
