// Signals as the backends see them, and the channels that are derived from them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/np/program.hpp>

namespace evopulse::np {

// A value in 256ths: 32768 stands for 128.
using Sample = std::uint16_t;

inline constexpr std::size_t kMaxLength = 65535;  // so that the sum of any range fits 32 bits
inline constexpr std::size_t kMaxChannels = 65535;

// The nearest sample to a value. Saturates to [0, 255.996]; NaN gives 0.
constexpr Sample to_sample(float value) {
  const float scaled = (value * 256) + 0.5F;
  if (scaled >= 65535) return 65535;
  return scaled > 0 ? static_cast<Sample>(scaled) : 0;
}

// Signals of any lengths from 1 to kMaxLength. The channels of one signal are equally long.
struct Signals {
  std::size_t channels = 1;
  std::vector<Sample> samples;         // [signal][channel][position]
  std::vector<std::size_t> starts{0};  // where each signal starts in `samples`, and where the last one ends

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::size_t length(std::size_t signal) const {
    return (starts[signal + 1] - starts[signal]) / channels;
  }
  [[nodiscard]] std::span<const Sample> channel(std::size_t signal, std::size_t channel) const {
    return std::span(samples).subspan(starts[signal] + (channel * length(signal)), length(signal));
  }
  // Adds a signal, and returns its samples, [channel][position], to be filled before the next call.
  std::span<Sample> append(std::size_t length) {
    samples.resize(samples.size() + (channels * length));
    starts.push_back(samples.size());
    return std::span(samples).last(channels * length);
  }
};

// Throws InputError unless the fields agree and are within the limits.
void validate(const Signals& signals);

inline constexpr int kTaps = 9;
inline constexpr int kMaxTapWeight = 8;
inline constexpr std::int32_t kUnitScale = 1 << 14;
inline constexpr std::int32_t kMaxScale = 1 << 27;
inline constexpr std::int32_t kMaxOffset = 1 << 24;

// A channel derived from a source channel x, as long as x, in integers. The default is x itself.
//   base[i]   = difference ? x[i + 1] - x[i] (0 at the last position) : x[i] - 32768; 0 outside the signal
//   raw[i]    = dilation > 0 ? sum over k of weights[k] * base[i + (k - 4) * dilation] : base[i]
//   sample[i] = 32768 + floor((raw[i] - offset) * scale / kUnitScale), saturated to [0, 65535]
struct Channel {
  std::uint16_t source = 0;
  std::uint16_t dilation = 0;
  bool difference = false;
  std::array<std::int8_t, kTaps> weights{};  // each within kMaxTapWeight of 0
  std::int32_t offset = 0;                   // within kMaxOffset of 0
  std::int32_t scale = kUnitScale;           // 1 to kMaxScale

  friend bool operator==(const Channel&, const Channel&) = default;
};

// Throws InputError unless the channel can be derived from signals with so many source channels.
void validate(const Channel& channel, std::size_t sources);

// Sets each channel's offset and scale so that over `signals` its mean is 128 and its deviation 32. Exact, so the
// same on every backend.
void standardise(const Backend& backend, const Signals& signals, std::span<Channel> channels);

// One channel of one signal, as programs read it. For pictures and tests; the Evaluator derives whole sets itself.
std::vector<Sample> derive(const Signals& signals, std::size_t signal, const Channel& channel);

// Returns only the channels that the programs read (at least one), and renumbers the nodes' channels to match.
std::vector<Channel> keep_used_channels(std::span<Program> programs, std::span<const Channel> channels);

}  // namespace evopulse::np
