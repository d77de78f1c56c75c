#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/report/np/graphs.hpp"
#include "host/report/text.hpp"
#include "kernels/np/functions.hpp"
#include "kernels/np/rules.hpp"

namespace evopulse::report {
namespace {

// For all classes together.
constexpr std::size_t kMostPanels = 256;
constexpr std::size_t kMostExampleSamples = 40'000;
constexpr std::size_t kMostRanges = 6'000;
constexpr std::size_t kMostTracedSamples = 200'000'000;

constexpr std::size_t kMostSamplesInLine = 1024;
constexpr std::size_t kMostSourcesShown = 8;

// The first few signals of each class.
std::vector<std::vector<std::size_t>> chosen_signals(const Dataset& data, std::size_t each) {
  std::vector<std::vector<std::size_t>> chosen(data.classes.size());
  for (std::size_t signal = 0; signal < data.labels.size(); ++signal) {
    if (chosen[data.labels[signal]].size() < each) chosen[data.labels[signal]].push_back(signal);
  }
  std::erase_if(chosen, [](const auto& signals) { return signals.empty(); });
  return chosen;
}

Series signal_series(std::span<const float> samples, std::size_t most) {
  Series series;
  for (const std::size_t position : spread_indices(samples.size(), most)) {
    series.x.push_back(static_cast<double>(position));
    series.y.push_back(samples[position]);
  }
  return series;
}

// Bounds may come from other nodes, so the program is run on the signal.
std::vector<np::Operands> operands_on(const ProgramView& view, const np::Signals& signal, int pulses) {
  if (count_arcs(*view.program) == 0) {
    std::vector<np::Operands> stored(view.program->nodes.size());
    std::ranges::transform(view.program->nodes, stored.begin(), &np::Node::numbers);
    return stored;
  }
  if (view.channels.empty()) return np::last_operands(*view.program, signal, 0, pulses);
  np::Program program = *view.program;
  const std::vector<np::Channel> used = np::keep_used_channels({&program, 1}, view.channels);
  np::Signals derived{.channels = used.size()};
  auto next = derived.append(signal.length(0)).begin();
  for (const np::Channel& channel : used) next = std::ranges::copy(np::derive(signal, 0, channel), next).out;
  return np::last_operands(program, derived, 0, pulses);
}

std::size_t source_of(const ProgramView& view, const np::Node& node) {
  return view.channels.empty() ? node.channel : view.channels[node.channel].source;
}

std::pair<int, int> samples_read(const np::FunctionInfo& function, const np::Operands& operands, int length) {
  const auto at = np::rules::reading_of(nullptr, length, operands[0], operands[1], 0, 0, 0);
  if (function.has(np::uses::kRange)) return {at.first, at.first + at.count - 1};
  return function.has(np::uses::kPoint) ? std::pair{at.position, at.position} : std::pair{0, length - 1};
}

// By the signal's own channel that they are read from.
std::map<std::size_t, std::vector<ReadRange>> ranges_read(std::span<const ProgramView> programs,
                                                          const np::Signals& signal, int pulses) {
  const auto length = static_cast<std::int32_t>(signal.length(0));
  std::map<std::size_t, std::vector<ReadRange>> ranges;
  for (std::size_t place = 0; place < programs.size(); ++place) {
    const ProgramView& view = programs[place];
    const std::vector<np::Operands> operands = operands_on(view, signal, pulses);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const np::Node& node = view.program->nodes[index];
      const np::FunctionInfo& function = np::info(node.function);
      if (!function.reads_signal()) continue;
      const auto [first, last] = samples_read(function, operands[index], length);
      ranges[source_of(view, node)].push_back(
          {place, fmt::format("#{} {}", index, function.name), first, last,
           index < view.credit.size() ? std::round(view.credit[index] * 100) / 100.0 : 1});
    }
  }
  return ranges;
}

// The channels that the most nodes read, in their own order.
std::vector<std::size_t> sources_most_read(std::span<const ProgramView> programs, std::size_t sources,
                                           std::size_t most) {
  std::vector<std::pair<int, std::size_t>> order(sources);  // reads negated, source
  for (std::size_t source = 0; source < sources; ++source) order[source].second = source;
  for (const ProgramView& view : programs) {
    for (const np::Node& node : view.program->nodes) {
      if (np::info(node.function).reads_signal()) --order[source_of(view, node)].first;
    }
  }
  std::ranges::sort(order);
  std::vector<std::size_t> chosen(std::min(sources, most));
  for (std::size_t place = 0; place < chosen.size(); ++place) chosen[place] = order[place].second;
  std::ranges::sort(chosen);
  return chosen;
}

// The first program, and as many more as have so many nodes that read the signal.
std::span<const ProgramView> first_with_reads(std::span<const ProgramView> programs, std::size_t most_reads) {
  std::size_t count = 0;
  for (std::size_t reads = 0; count < programs.size(); ++count) {
    reads += std::ranges::count_if(programs[count].program->nodes,
                                   [](const np::Node& node) { return np::info(node.function).reads_signal(); });
    if (count > 0 && reads > most_reads) break;
  }
  return programs.first(count);
}

}  // namespace

Section examples_section(const np::Model& model, std::span<const ProgramView> programs, const Dataset& training) {
  const auto chosen = chosen_signals(training, training.classes.size() > 64 ? 1 : 3);
  const std::size_t classes = chosen.size();
  const std::size_t work = classes * std::ranges::max(training.lengths) * model.pulses;
  const std::size_t most_reads = std::min(kMostRanges / classes, kMostTracedSamples / work);
  const std::span<const ProgramView> traced = first_with_reads(programs, most_reads);
  const std::vector<std::size_t> sources = sources_most_read(
      traced, model.schema.channels, std::clamp<std::size_t>(kMostPanels / classes, 1, kMostSourcesShown));

  const Backend host({.kind = BackendKind::reference, .threads = 1});
  Examples block;
  for (const ProgramView& view : traced) block.programs.push_back(view.title);
  for (const std::vector<std::size_t>& signals : chosen) {
    const np::Signals first = np::prepare(host, model.preparation, subset(training, std::span(signals).first(1)));
    auto ranges = ranges_read(traced, first, model.pulses);
    const std::size_t most =
        std::min(kMostExampleSamples / (classes * sources.size() * signals.size()), kMostSamplesInLine);
    for (const std::size_t source : sources) {
      Example example{shown(training.classes[training.labels[signals[0]]]), source, {}, std::move(ranges[source])};
      example.ranges.resize(std::min(example.ranges.size(), kMostRanges / classes));
      for (const std::size_t signal : signals)
        example.signals.push_back(signal_series(training.channel(signal, source), most));
      block.examples.push_back(std::move(example));
    }
  }
  std::string note =
      "Training signals of each class. Shading and bars mark what the programs read of the bold one on "
      "their last pulse; a filter also sees the samples around its range.";
  if (traced.size() < model.programs.size())
    note += fmt::format(" The first {} are traced.", counted(traced.size(), "program"));
  if (sources.size() < training.channels) {
    note += fmt::format(" Of {} channels, these are the most read.", training.channels);
  }
  return {"Signals", note, std::move(block)};
}

}  // namespace evopulse::report
