// The language as it is defined: every node of the graph itself, on every pulse, one signal at a time.
#include <algorithm>

#include "kernels/np/derived_sample.hpp"
#include "kernels/np/functions.hpp"
#include "kernels/np/rules.hpp"
#include "kernels/np/scorer.hpp"

namespace evopulse::np {
namespace {

struct Outcome {
  std::vector<std::uint32_t>
      totals;                      // each node's sum, over the pulses, of the pulse's number times its value in 256ths
  std::vector<Operands> operands;  // each node's, on the last pulse
};

Outcome pulse_graph(const Program& program, const Signals& signals, std::size_t signal, int pulses) {
  const std::size_t size = program.nodes.size();
  Outcome outcome{std::vector<std::uint32_t>(size), std::vector<Operands>(size)};
  std::vector<float> before(size);
  std::vector<float> after(size);
  std::array<float, kMemoryCells> memory{};
  for (int pulse = 1; pulse <= pulses; ++pulse) {
    const auto memory_before = memory;
    for (std::size_t index = 0; index < size; ++index) {
      const Node& node = program.nodes[index];
      const FunctionInfo& function = info(node.function);
      Operands& operands = outcome.operands[index];
      for (int i = 0; i < function.operands; ++i) {
        operands[i] =
            i < function.arity && node.inputs[i] != kNoInput ? before[node.inputs[i]] : stored_number(node, i);
      }
      const auto samples = signals.channel(signal, function.reads_signal() ? node.channel : 0);
      after[index] = node_value(node.function, operands, samples.data(), static_cast<int>(samples.size()), pulse,
                                memory_before[rules::cell_of(operands[0])]);
      if (function.has(uses::kWrite)) memory[rules::cell_of(operands[1])] = after[index];
      outcome.totals[index] += pulse * rules::to_256ths(after[index]);
    }
    before.swap(after);
  }
  return outcome;
}

std::int32_t response_of(const Program& program, const std::vector<std::uint32_t>& totals, int pulses) {
  std::uint64_t total = 0;
  std::uint32_t weight = 0;
  for (std::size_t index = 0; index < totals.size(); ++index) {
    if (program.nodes[index].function != Function::kOutput) continue;
    total += totals[index];
    weight += weight_of_pulses(pulses);
  }
  return rules::mean_of(total, weight);
}

class ReferenceScorer final : public Scorer {
 public:
  explicit ReferenceScorer(Backend backend) : backend_(std::move(backend)) {}

  void load_signals(int set, const Signals& signals, std::span<const Channel> channels) override {
    Signals& loaded = numbered(sets_, set);
    loaded = channels.empty() ? signals : Signals{.channels = channels.size()};
    if (channels.empty()) return;
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      auto next = loaded.append(signals.length(signal)).begin();
      for (const Channel& channel : channels) next = std::ranges::copy(derive(signals, signal, channel), next).out;
    }
  }

  void load_target(int number, Target target) override { numbered(targets_, number) = std::move(target); }

  void score(const Batch& batch, Scores& scores) override {
    batch.flatten(0, batch.chunks.size());
    backend_.parallel_for(batch.jobs.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) score_job(batch.jobs[index], index, batch.wanted, scores);
    });
  }

 private:
  void score_job(const Job& job, std::size_t index, const Wanted& wanted, Scores& scores) const {
    const Signals& signals = sets_[job.set];
    const Scores::Place& place = scores.places[index];
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      const auto add = [&](Moments& moments, std::int32_t mean) {
        add_to_moments(moments, mean, targets_[job.target].values[signal], targets_[job.target].weights[signal]);
      };
      const auto totals = pulse_graph(*job.program, signals, signal, job.pulses).totals;
      const std::int32_t response = response_of(*job.program, totals, job.pulses);
      if (wanted.responses) scores.responses[place.response + signal] = response;
      if (wanted.moments) add(scores.moments[index], response);
      for (std::size_t node = 0; wants_nodes(wanted) && node < totals.size(); ++node) {
        const std::int32_t mean = rules::mean_of(totals[node], weight_of_pulses(job.pulses));
        if (wanted.node_means) scores.node_means[place.node_mean + (node * signals.size()) + signal] = mean;
        if (wanted.node_moments) add(scores.node_moments[place.node + node], mean);
      }
    }
  }

  Backend backend_;
  std::vector<Signals> sets_;
  std::vector<Target> targets_;
};

}  // namespace

std::vector<Operands> last_operands(const Program& program, const Signals& signals, std::size_t signal, int pulses) {
  validate(program, signals.channels);
  return pulse_graph(program, signals, signal, pulses).operands;
}

std::vector<Sample> derive(const Signals& signals, std::size_t signal, const Channel& channel) {
  validate(channel, signals.channels);
  const auto source = signals.channel(signal, channel.source);
  std::vector<Sample> samples(source.size());
  for (std::size_t at = 0; at < source.size(); ++at) samples[at] = derived_sample(source, channel, at);
  return samples;
}

std::unique_ptr<Scorer> make_reference_scorer(const Backend& backend) {
  return std::make_unique<ReferenceScorer>(backend);
}

}  // namespace evopulse::np
