#include <evopulse/np/signals.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include <evopulse/error.hpp>

namespace evopulse::np {

void validate(const Signals& signals) {
  if (signals.channels < 1 || signals.channels > kMaxChannels) {
    throw InputError(fmt::format("signals must have 1 to {} channels, not {}", kMaxChannels, signals.channels));
  }
  if (signals.starts.empty() || signals.starts.front() != 0 || signals.starts.back() != signals.samples.size() ||
      !std::ranges::is_sorted(signals.starts)) {
    throw InputError("the starts of the signals must rise from 0 to the number of samples");
  }
  for (std::size_t signal = 0; signal < signals.size(); ++signal) {
    const std::size_t length = signals.length(signal);
    if (signals.starts[signal] + (length * signals.channels) != signals.starts[signal + 1]) {
      throw InputError(fmt::format("the channels of signal {} differ in length", signal));
    }
    if (length < 1 || length > kMaxLength) {
      throw InputError(fmt::format("signal {} has {} samples; it must have 1 to {}", signal, length, kMaxLength));
    }
  }
}

void validate(const Channel& channel, std::size_t sources) {
  if (channel.source >= sources) {
    throw InputError(
        fmt::format("a channel is derived from channel {}, but the signals have {}", channel.source, sources));
  }
  if (std::ranges::any_of(channel.weights, [](std::int8_t weight) { return std::abs(weight) > kMaxTapWeight; })) {
    throw InputError(fmt::format("a channel's weights must be from -{0} to {0}", kMaxTapWeight));
  }
  if (channel.offset < -kMaxOffset || channel.offset > kMaxOffset) {
    throw InputError(fmt::format("a channel's offset must be from -{0} to {0}, not {1}", kMaxOffset, channel.offset));
  }
  if (channel.scale < 1 || channel.scale > kMaxScale) {
    throw InputError(fmt::format("a channel's scale must be from 1 to {}, not {}", kMaxScale, channel.scale));
  }
}

std::vector<Channel> keep_used_channels(std::span<Program> programs, std::span<const Channel> channels) {
  std::vector<Channel> used;
  std::vector<int> numbers(channels.size(), -1);
  for (Program& program : programs) {
    validate(program, channels.size());
    for (Node& node : program.nodes) {
      if (!info(node.function).reads_signal()) {
        node.channel = 0;
        continue;
      }
      int& number = numbers[node.channel];
      if (number < 0) {
        number = static_cast<int>(used.size());
        used.push_back(channels[node.channel]);
      }
      node.channel = static_cast<std::uint16_t>(number);
    }
  }
  if (used.empty()) used.emplace_back();
  return used;
}

}  // namespace evopulse::np
