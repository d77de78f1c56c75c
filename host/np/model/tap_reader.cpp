#include "host/np/model/tap_reader.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "kernels/np/readout.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {
namespace {

constexpr std::size_t kFewGroupChannels = 16;
constexpr std::size_t kMostGroupChannels = 128;
constexpr std::size_t kMostGroupSamples = std::size_t{1} << 18U;  // of one signal, in all the group's channels
constexpr std::size_t kMostGroupNodes = 2048;

// Of channels and results. A piece should stay in a core's own cache, and a batch repay the flattening of its programs.
// A GPU wants all that it can get.
constexpr std::size_t kPieceBytes = std::size_t{384} << 10U;
constexpr std::size_t kBatchBytesPerThread = std::size_t{1} << 23U;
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

std::size_t TapReader::batch_size(std::size_t first, std::size_t signals, const LengthOf& length_of) const {
  const std::size_t threads = backend_.threads();
  return signals_within(is_on_gpu() ? kMostBatchBytes : kBatchBytesPerThread * threads, threads, first, signals,
                        length_of);
}

// Backends work in tiles of signals, each as long as its longest.
std::size_t TapReader::signals_within(std::size_t bytes, std::size_t least_tiles, std::size_t first,
                                      std::size_t signals, const LengthOf& length_of) const {
  std::size_t end = first;
  for (std::size_t used = 0, tiles = 0;
       end < signals && used < kMostBatchBytes && (used < bytes || tiles < least_tiles); ++tiles) {
    std::size_t longest = 0;
    for (const std::size_t last = std::min(end + kLanes, signals); end < last; ++end)
      longest = std::max(longest, length_of(end));
    used += kLanes * ((longest * most_channels_ * sizeof(Sample)) + (most_results_ * sizeof(std::int32_t)));
  }
  return end - first;
}

void TapReader::read(const Signals& signals, const Consumer& consume) {
  std::vector<Piece> pieces;
  for (std::size_t first = 0; first < signals.size(); first += pieces.back().signals.size()) {
    const std::size_t count = signals_within(is_on_gpu() ? kMostBatchBytes : kPieceBytes, 1, first, signals.size(),
                                             [&](std::size_t signal) { return signals.length(signal); });
    pieces.push_back({first, slice(signals, first, first + count)});
  }
  if (groups_.empty() || pieces.empty()) return;

  // A group's pieces are shared out only if the threads would otherwise lack work. A GPU takes one group at a time.
  const std::size_t tasks_wanted = is_on_gpu() ? 1 : (4 * backend_.threads()) - 3;
  const std::size_t parts = std::min(divide_up(tasks_wanted, groups_.size()), pieces.size());
  const std::size_t tasks = groups_.size() * parts;
  const auto make = [&] {
    return Evaluator(is_on_gpu() ? backend_ : Backend({.kind = backend_.kind(), .threads = 1}));
  };
  backend_.parallel_for(tasks, is_on_gpu() ? tasks : 1, [&](std::size_t begin, std::size_t end) {
    evaluators_.lend(make, [&](Evaluator& evaluator) {
      for (std::size_t task = begin; task < end; ++task) {
        const auto bound = [&](std::size_t part) { return pieces.begin() + (part * pieces.size() / parts); };
        read_group(task / parts, {bound(task % parts), bound((task % parts) + 1)}, evaluator, consume);
      }
    });
  });
}

void TapReader::read_group(std::size_t index, std::span<const Piece> pieces, Evaluator& evaluator,
                           const Consumer& consume) const {
  const Group& group = groups_[index];
  std::vector<Job> jobs;
  jobs.reserve(group.programs.size());
  for (const Program& program : group.programs) jobs.push_back({.program = &program, .pulses = pulses_});
  std::vector<const std::int32_t*> values;
  std::size_t last_size = 0;
  for (const auto& [first, signals] : pieces) {
    evaluator.load_signals(0, signals, group.channels);
    const bool is_flat = std::exchange(last_size, signals.size()) == signals.size() && !is_on_gpu();
    const Scores& scores = is_flat ? evaluator.score_again(jobs, group.wanted) : evaluator.score(jobs, group.wanted);
    values.clear();
    for (const auto [job, node] : group.taps) {
      values.push_back((node == kResponse ? scores.responses_of(job) : scores.node_means_of(job, node)).data());
    }
    consume({index, group.indices, first, signals.size(), values});
  }
}

std::vector<std::int64_t> TapReader::weigh(const Signals& signals, const Readout& readout) {
  const std::size_t classes = readout.biases.size();
  std::vector<std::vector<std::int32_t>> weights;  // [group][class][tap]
  for (const Group& group : groups_) {
    const std::vector<std::size_t>& taps = group.indices;
    std::vector<std::int32_t>& own = weights.emplace_back(classes * taps.size());
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      const std::int32_t step = 1 << readout.shifts[taps[tap]];
      for (std::size_t label = 0; label < classes; ++label) {
        own[(label * taps.size()) + tap] = readout.weights[(taps[tap] * classes) + label] * step;
      }
    }
  }
  std::vector<std::int64_t> sums;
  for (const std::int64_t bias : readout.biases) sums.insert(sums.end(), signals.size(), bias);
  std::mutex mutex;
  read(signals, [&](const Block& block) {
    std::vector<std::int64_t> part(classes * block.signals);
    const std::size_t runs = divide_up(block.signals, kWeighedAtOnce);
    backend_.parallel_for(runs, is_on_gpu() ? 1 : runs, [&](std::size_t begin, std::size_t end) {
      for (std::size_t first = begin * kWeighedAtOnce; first < end * kWeighedAtOnce; first += kWeighedAtOnce) {
        add_weighted({block.values, weights[block.group], block.signals, first}, part);
      }
    });
    const std::scoped_lock lock(mutex);
    for (std::size_t label = 0; label < classes; ++label) {
      std::int64_t* row = &sums[(label * signals.size()) + block.first_signal];
      std::transform(row, row + block.signals, &part[label * block.signals], row, std::plus());
    }
  });
  return sums;
}

Signals slice(const Signals& signals, std::size_t begin, std::size_t end) {
  const Sample* samples = signals.samples.data();
  Signals part{signals.channels, {samples + signals.starts[begin], samples + signals.starts[end]}};
  for (std::size_t i = begin + 1; i <= end; ++i) part.starts.push_back(signals.starts[i] - signals.starts[begin]);
  return part;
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
