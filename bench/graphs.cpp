// The NP kernels. Each time covers a whole call: checking, flattening, any transfers, and scoring.
#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>
#include <evopulse/np/evaluator.hpp>
#include <evopulse/random.hpp>

#include "bench/bench.hpp"

namespace evopulse::bench {
namespace {

using np::Function;

constexpr int kFunctionNodes = 32;  // the last is the OUTPUT
constexpr int kConstantNodes = 8;
constexpr int kGraphSignals = 4096;
constexpr int kGraphLength = 256;

struct GraphMix {
  std::string name;
  std::vector<Function> functions;  // drawn evenly
  bool arcs;
  np::Wanted wanted;
  int pulses = 20;
  int channels = 0;  // derived
};

std::vector<GraphMix> graph_mixes() {
  using enum Function;
  const std::vector paper{kAdd, kSubtract, kMultiply, kRead, kWrite, kPoint, kAverage};
  return {
      {"graphs: arithmetic",
       {kAdd, kAdd, kAdd, kSubtract, kSubtract, kSubtract, kMultiply, kMultiply, kMultiply, kPoint},
       true,
       {.moments = true, .prune = false}},
      {"graphs: the paper's functions", paper, true, {.moments = true, .prune = false}},
      {"graphs: the paper's, pruned", paper, true, {.moments = true}},
      {"graphs: ranges of derived channels",
       {kAverage, kVariance, kMin, kMax, kSlope, kArgmax, kShare, kCrossings, kRun, kCentroid},
       false,
       {.node_moments = true},
       1,
       16},
  };
}

np::Program random_graph(const GraphMix& mix, std::uint32_t index) {
  Random random({1}, 0, index);
  np::Program program;
  program.nodes.resize(kFunctionNodes + kConstantNodes);
  for (int place = 0; place < std::ssize(program.nodes); ++place) {
    np::Node& node = program.nodes[place];
    if (place < kFunctionNodes) node.function = mix.functions[random.below(mix.functions.size())];
    node.channel = static_cast<std::uint16_t>(random.below(std::max(mix.channels, 1)));
    for (float& number : node.numbers) number = static_cast<float>(random.below(257));
    for (std::int16_t& input : node.inputs) {
      if (mix.arcs) input = static_cast<std::int16_t>(random.below(program.nodes.size()));
    }
  }
  program.nodes[kFunctionNodes - 1].function = Function::kOutput;
  return program;
}

// Like the paper's: three levels, with noise of deviation 12.
np::Signals noisy_levels() {
  np::Signals signals;
  for (std::uint32_t signal = 0; signal < kGraphSignals; ++signal) {
    Random random({2}, 0, signal);
    for (np::Sample& sample : signals.append(kGraphLength)) {
      sample = np::to_sample(static_cast<float>(85 + (43 * (signal % 3)) + (12 * random.normal())));
    }
  }
  return signals;
}

std::vector<np::Channel> convolutions(const Backend& backend, const np::Signals& signals, int count) {
  std::vector<np::Channel> channels(count);
  for (int index = 0; index < count; ++index) {
    channels[index] = {.dilation = static_cast<std::uint16_t>(1 + index),
                       .difference = index % 2 == 1,
                       .weights = {2, -1, -1, -1, 2, -1, -1, 2, -1}};
  }
  np::standardise(backend, signals, channels);
  return channels;
}

np::Evaluator loaded_evaluator(const Backend& backend, const np::Signals& signals,
                               std::span<const np::Channel> channels) {
  np::Evaluator evaluator(backend);
  evaluator.load_signals(0, signals, channels);
  std::vector<std::int32_t> target(signals.size());
  for (std::size_t signal = 0; signal < target.size(); signal += 3) target[signal] = np::kFullResponse;
  evaluator.load_target(0, target);
  return evaluator;
}

std::int64_t graph_population(const Request& request) {
  const BackendKind kind = request.backend.kind();
  const int threads = request.backend.threads();
  return request.population.value_or(kind == BackendKind::cuda ? 10'000
                                                               : (kind == BackendKind::cpu ? 500 : 2) * threads);
}

Row time_graphs(const Request& request, const GraphMix& mix, const np::Signals& signals) {
  const auto population = static_cast<std::size_t>(graph_population(request));
  request.backend.require_memory({.host = population * 4096}, fmt::format("a population of {} programs", population));
  std::vector<np::Program> programs(population);
  std::vector<np::Job> jobs(population);
  for (std::uint32_t index = 0; index < population; ++index) {
    programs[index] = random_graph(mix, index);
    jobs[index] = {.program = &programs[index], .pulses = mix.pulses};
  }
  const auto channels = convolutions(request.backend, signals, mix.channels);
  np::Evaluator evaluator = loaded_evaluator(request.backend, signals, channels);
  const np::Scores& scores = evaluator.score(jobs, mix.wanted);

  if (request.backend.kind() != BackendKind::reference) {
    const Backend reference({.kind = BackendKind::reference, .threads = request.backend.threads()});
    const auto sample = std::span(jobs).first(std::min<std::size_t>(population, 8));
    const np::Scores expected = loaded_evaluator(reference, signals, channels).score(sample, mix.wanted);
    if (!std::equal(expected.moments.begin(), expected.moments.end(), scores.moments.begin()) ||
        !std::equal(expected.node_moments.begin(), expected.node_moments.end(), scores.node_moments.begin())) {
      throw Error(fmt::format("{}: the {} backend differs from the reference", mix.name, request.backend.name()));
    }
  }
  const np::Work work = scores.work;
  const double seconds = median_seconds([&] { evaluator.score(jobs, mix.wanted); });
  return {mix.name,
          static_cast<std::int64_t>(population),
          seconds,
          static_cast<double>(work.executed),
          static_cast<double>(work.skipped),
          "node-pulses"};
}

}  // namespace

std::vector<Row> graphs(const Request& request) {
  const np::Signals signals = noisy_levels();
  std::vector<Row> rows;
  for (const GraphMix& mix : graph_mixes()) rows.push_back(time_graphs(request, mix, signals));
  return rows;
}

}  // namespace evopulse::bench
