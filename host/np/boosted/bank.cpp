#include "host/np/boosted/bank.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <evopulse/np/operators.hpp>

#include "host/np/boosted/sample.hpp"
#include "host/np/model/tap_reader.hpp"
#include "kernels/exact_math.hpp"
#include "kernels/np/derived_sample.hpp"

namespace evopulse::np::boosted {
namespace {

constexpr std::size_t kExamples = 4;
constexpr std::size_t kScalingSignals = 32;  // thresholds come from real samples, so a rough scale is enough
constexpr double kProvenChance = 1. / 3;
constexpr double kPlainChance = 1. / 16;
constexpr double kDifferenceChance = 1. / 3;
constexpr double kOtherFunctionChance = 0.1;
constexpr double kJitterChance = 0.3;
constexpr double kBoundJitter = 24;
constexpr double kThresholdJitter = 12;
constexpr std::size_t kThreshold = 2;  // the operand after a range's bounds

bool has_threshold(Function function) { return info(function).has(uses::kRange) && info(function).operands > 2; }

// Counts against a threshold make far better taps than sums and extremes do, and SHARE makes the best.
std::size_t draws_of(Function function) {
  if (function == Function::kShare) return 12;
  return has_threshold(function) ? 6 : 1;
}

double jitter_of(std::size_t operand) { return operand == kThreshold ? kThresholdJitter : kBoundJitter; }

float saturated(double value) { return static_cast<float>(std::clamp<double>(value, 0, kMaxValue)); }

// Log-uniform, up to the widest at which the kernel fits in the signal.
std::uint16_t draw_dilation(std::size_t length, Random& random) {
  const std::size_t widest = std::max<std::size_t>((length - 1) / (kTaps - 1), 1);
  while (true) {
    const auto dilation = static_cast<std::size_t>(exact_exp2(random.uniform() * std::bit_width(widest)));
    if (dilation >= 1 && dilation <= widest) return static_cast<std::uint16_t>(dilation);
  }
}

Channel draw_channel(std::size_t sources, std::size_t length, Random& random) {
  Channel channel;
  channel.source = static_cast<std::uint16_t>(random.below(sources));
  channel.difference = random.chance(kDifferenceChance);
  if (random.chance(kPlainChance)) return channel;
  channel.dilation = draw_dilation(length, random);
  channel.weights.fill(-1);
  while (std::ranges::count(channel.weights, 2) < 3) channel.weights[random.below(kTaps)] = 2;
  return channel;
}

}  // namespace

std::vector<Channel> draw_channels(const Backend& backend, const Signals& signals, std::size_t count,
                                   std::span<const std::uint16_t> proven, Random& random) {
  std::vector<Channel> channels(count);
  for (Channel& channel : channels) {
    channel = draw_channel(signals.channels, mean_length(signals), random);
    if (!proven.empty() && random.chance(kProvenChance)) channel.source = proven[random.below(proven.size())];
  }
  standardise(backend, slice(signals, 0, std::min(signals.size(), kScalingSignals)), channels);
  return channels;
}

Bank::Bank(std::vector<Channel> channels, const Signals& signals, std::span<const Function> functions, Random& random)
    : channels_(std::move(channels)),
      examples_(channels_.size() * kExamples),
      length_(static_cast<double>(mean_length(signals))) {
  for (const Function function : functions) {
    if (info(function).reads_signal()) {
      readers_.insert(readers_.end(), draws_of(function), function);
    } else {
      others_.push_back(function);
    }
  }
  for (std::size_t at = 0; at < examples_.size(); ++at) {
    examples_[at] = signals.channel(random.below(signals.size()), channels_[at / kExamples].source);
  }
}

Node Bank::draw_node(Shelf shelf, Random& random) const {
  if (others_.empty() || !random.chance(kOtherFunctionChance)) return draw_reader(shelf, random);
  Node node{.function = others_[random.below(others_.size())]};
  for (float& number : node.numbers) number = saturated(kMaxValue * random.uniform());
  std::fill_n(node.inputs.begin(), info(node.function).arity, kWantsArc);
  return node;
}

Node Bank::draw_reader(Shelf shelf, Random& random) const {
  Node node{.function = readers_[random.below(readers_.size())]};
  node.channel = static_cast<std::uint16_t>((shelf.first + random.below(shelf.count)) % channels_.size());
  if (!info(node.function).has(uses::kRange)) {
    for (float& number : node.numbers) number = saturated(kMaxValue * random.uniform());
    return node;
  }
  draw_range(node, random);
  if (has_threshold(node.function)) draw_threshold(node, random);
  return node;
}

// In equal shares: the whole signal, the part where the kernel meets no padding, and a part about half as long.
void Bank::draw_range(Node& node, Random& random) const {
  double centre = 0.5;
  double reach = 0.5;
  const std::uint32_t kind = random.below(3);
  if (kind == 1) reach = std::max(0.5 - ((kTaps - 1) / 2. * channels_[node.channel].dilation + 0.5) / length_, 0.0);
  if (kind == 2) {
    centre = random.uniform();
    reach = 0.125 + 0.25 * random.uniform();
  }
  node.numbers[0] = saturated(kMaxValue * (centre - reach));
  node.numbers[1] = saturated(kMaxValue * (centre + reach));
}

// A sample from within the range, so thresholds follow the channel's own quantiles there.
void Bank::draw_threshold(Node& node, Random& random) const {
  const std::span<const Sample> example = examples_[node.channel * kExamples + random.below(kExamples)];
  const double share = (node.numbers[0] + (node.numbers[1] - node.numbers[0]) * random.uniform()) / kMaxValue;
  const auto position = static_cast<std::size_t>(share * static_cast<double>(example.size()));
  const Sample sample = derived_sample(example, channels_[node.channel], std::min(position, example.size() - 1));
  node.numbers[kThreshold] = static_cast<float>(sample) / 256;
}

bool are_alike(const Node& a, const Node& b) {
  if (a.function != b.function || a.channel != b.channel) return false;
  for (std::size_t operand = 0; operand < a.numbers.size(); ++operand) {
    if (std::abs(a.numbers[operand] - b.numbers[operand]) > 2 * jitter_of(operand)) return false;
  }
  return true;
}

void jitter(Program& program, Random& random) {
  for (Node& node : program.nodes) {
    const auto operands = static_cast<std::size_t>(info(node.function).operands);
    if (operands == 0 || !random.chance(kJitterChance)) continue;
    const std::size_t operand = random.below(operands);
    node.numbers[operand] = saturated(node.numbers[operand] + jitter_of(operand) * (2 * random.uniform() - 1));
  }
}

}  // namespace evopulse::np::boosted
