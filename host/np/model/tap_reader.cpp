#include "host/np/model/tap_reader.hpp"

#include <algorithm>
#include <set>

#include "kernels/np/readout.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {
namespace {

constexpr std::size_t kFewGroupChannels = 16;
constexpr std::size_t kMostGroupChannels = 128;
constexpr std::size_t kMostGroupSamples = std::size_t{1} << 18U;  // of one signal, in all the group's channels
constexpr std::size_t kMostGroupNodes = 2048;

// A batch's channels and results should stay in a core's own cache; a GPU wants all that it can get.
constexpr std::size_t kBatchBytesPerThread = std::size_t{1} << 20U;
constexpr std::size_t kMostBatchBytes = std::size_t{1} << 28U;

// Whether each program ends a group. A channel that two groups read is derived twice, so a group ends where few of its
// channels will be read again, or else where it grows too large.
std::vector<bool> group_ends(const Model& model, std::size_t channels) {
  std::vector<std::size_t> readers_left(channels);
  for (const Program& program : model.programs) {
    for (const Node& node : program.nodes) {
      if (info(node.function).reads_signal()) ++readers_left[node.channel];
    }
  }
  const std::size_t most =
      std::clamp(kMostGroupSamples / (model.schema.longest + 1), kFewGroupChannels, kMostGroupChannels);
  std::vector<bool> ends;
  std::set<int> held;
  std::size_t nodes = 0;
  for (const Program& program : model.programs) {
    for (const Node& node : program.nodes) {
      if (!info(node.function).reads_signal()) continue;
      held.insert(node.channel);
      --readers_left[node.channel];
    }
    nodes += program.nodes.size();
    const std::size_t read_again = std::ranges::count_if(held, [&](int channel) { return readers_left[channel] > 0; });
    ends.push_back(held.size() >= most || nodes >= kMostGroupNodes ||
                   (held.size() >= kFewGroupChannels && 5 * read_again <= held.size()));
    if (!ends.back()) continue;
    held.clear();
    nodes = 0;
  }
  return ends;
}

}  // namespace

std::vector<Channel> channels_of(const Model& model) {
  if (!model.channels.empty()) return model.channels;
  std::vector<Channel> own(model.schema.channels);
  for (std::size_t source = 0; source < own.size(); ++source) own[source].source = static_cast<std::uint16_t>(source);
  return own;
}

TapReader::TapReader(const Backend& backend, const Model& model, std::span<const Tap> taps)
    : backend_(backend),
      evaluator_(backend),
      pulses_(model.pulses),
      most_channels_(model.schema.channels),
      most_results_(2 * model.classes().size()) {
  std::vector<std::vector<std::size_t>> taps_of(model.programs.size());
  for (std::size_t index = 0; index < taps.size(); ++index) taps_of[taps[index].program].push_back(index);

  const std::vector<Channel> channels = channels_of(model);
  const std::vector<bool> ends = group_ends(model, channels.size());
  for (std::size_t program = 0; program < taps_of.size(); ++program) {
    if (program == 0 || ends[program - 1]) groups_.emplace_back();
    Group& group = groups_.back();
    for (const std::size_t index : taps_of[program]) {
      group.taps.push_back({static_cast<std::uint32_t>(group.programs.size()), taps[index].node});
      group.indices.push_back(index);
      (taps[index].node == kResponse ? group.wanted.responses : group.wanted.node_means) = true;
    }
    group.nodes += group.programs.emplace_back(model.programs[program]).nodes.size();
  }
  for (Group& group : groups_) {
    group.channels = keep_used_channels(group.programs, channels);
    most_channels_ = std::max(most_channels_, group.channels.size());
    most_results_ = std::max(most_results_, group.nodes);
  }
}

std::size_t TapReader::batch_size(std::size_t first, std::size_t signals,
                                  const std::function<std::size_t(std::size_t)>& length_of) const {
  const std::size_t threads = backend_.threads();
  const std::size_t wanted = backend_.kind() == BackendKind::cuda ? kMostBatchBytes : kBatchBytesPerThread * threads;
  std::size_t end = first;
  // Backends work in tiles of signals, each as long as its longest.
  for (std::size_t bytes = 0, tiles = 0;
       end < signals && bytes < kMostBatchBytes && (bytes < wanted || tiles < threads); ++tiles) {
    std::size_t longest = 0;
    for (const std::size_t last = std::min(end + kLanes, signals); end < last; ++end)
      longest = std::max(longest, length_of(end));
    bytes += kLanes * ((longest * most_channels_ * sizeof(Sample)) + (most_results_ * sizeof(std::int32_t)));
  }
  return end - first;
}

void TapReader::read(const Signals& signals, const Consumer& consume) {
  std::vector<Job> jobs;
  std::vector<const std::int32_t*> values;
  for (const Group& group : groups_) {
    jobs.clear();
    for (const Program& program : group.programs) jobs.push_back({.program = &program, .pulses = pulses_});
    evaluator_.load_signals(0, signals, group.channels);
    const Scores& scores = evaluator_.score(jobs, group.wanted);
    values.clear();
    for (const auto [job, node] : group.taps) {
      values.push_back((node == kResponse ? scores.responses_of(job) : scores.node_means_of(job, node)).data());
    }
    consume(group.indices, values);
  }
}

std::vector<std::int64_t> TapReader::weigh(const Signals& signals, const Readout& readout) {
  const std::size_t classes = readout.biases.size();
  std::vector<std::int64_t> sums;
  for (const std::int64_t bias : readout.biases) sums.insert(sums.end(), signals.size(), bias);
  std::vector<std::int32_t> weights;
  read(signals, [&](std::span<const std::size_t> taps, std::span<const std::int32_t* const> values) {
    weights.resize(classes * taps.size());
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      const std::int32_t step = 1 << readout.shifts[taps[tap]];
      for (std::size_t label = 0; label < classes; ++label) {
        weights[(label * taps.size()) + tap] = readout.weights[(taps[tap] * classes) + label] * step;
      }
    }
    backend_.parallel_for(divide_up(signals.size(), kWeighedAtOnce), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin * kWeighedAtOnce; first < end * kWeighedAtOnce; first += kWeighedAtOnce) {
        add_weighted({values, weights, signals.size(), first}, sums);
      }
    });
  });
  return sums;
}

Signals chosen_signals(const Signals& signals, std::span<const std::size_t> indices) {
  Signals chosen{.channels = signals.channels};
  for (const std::size_t index : indices) {
    const auto samples = chosen.append(signals.length(index));
    std::copy_n(&signals.samples[signals.starts[index]], samples.size(), samples.begin());
  }
  return chosen;
}

}  // namespace evopulse::np
