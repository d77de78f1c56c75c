// The kernels that load a set of signals. A block takes one channel of one tile.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/np/rules.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {

inline constexpr int kLoadThreads = 256;

enum class LoadStep : std::uint8_t { kQuantise, kDerive, kSum };

struct LoadLaunch {
  LoadStep step;
  TileView set;  // its samples are what kDerive and kSum read
  std::uint32_t channels;
  Sample* samples;       // kQuantise and kDerive write these
  std::uint32_t* sums;   // kSum writes these
  const Channel* rules;  // for kDerive
  const float* floats;   // for kQuantise, which sets `refused` if one is not from 0 to 256
  std::uint32_t* refused;
};

EVOPULSE_HD void quantise_rows(const LoadLaunch& launch, std::size_t channel, std::uint32_t tile, int thread) {
  const int length = launch.set.tiles[tile].longest;
  const std::size_t signal = std::min<std::uint32_t>((tile * kLanes) + (thread % kLanes), launch.set.signals - 1);
  const float* values = launch.floats + (((signal * launch.channels) + channel) * length);
  Sample* samples = launch.samples + (channel * launch.set.channel_size) + launch.set.tiles[tile].start;
  for (int item = thread; item < length * kLanes; item += kLoadThreads) {
    const float value = values[item / kLanes];
    const bool in_range = value >= 0 && value <= kMaxValue;
    if (!in_range) *launch.refused = 1;
    samples[item] = to_sample(value);
  }
}

EVOPULSE_HD void derive_rows(const LoadLaunch& launch, std::size_t channel, std::uint32_t tile, int thread) {
  const Channel rule = launch.rules[channel];
  const std::int32_t reach = rules::channel_reach(rule.scale);
  const int length = launch.set.lengths[(tile * kLanes) + (thread % kLanes)];
  const std::size_t start = launch.set.tiles[tile].start + (thread % kLanes);
  const Sample* source = launch.set.samples + (rule.source * launch.set.channel_size) + start;
  Sample* samples = launch.samples + (channel * launch.set.channel_size) + start;
  for (int position = thread / kLanes; position < length; position += kLoadThreads / kLanes) {
    const std::int32_t raw =
        rules::channel_raw(source, kLanes, length, rule.difference, rule.dilation, rule.weights.data(), position);
    samples[position * kLanes] = rules::channel_sample(raw, rule.offset, rule.scale, reach);
  }
}

EVOPULSE_HD void sum_rows(const LoadLaunch& launch, std::size_t channel, std::uint32_t tile, int lane) {
  const std::size_t start = (channel * launch.set.channel_size) + launch.set.tiles[tile].start + lane;
  const int length = launch.set.lengths[(tile * kLanes) + lane];
  std::uint32_t sum = launch.sums[start] = 0;
  for (int position = 0; position < length; ++position) {
    sum += launch.set.samples[start + (position * kLanes)];
    launch.sums[start + ((position + 1) * kLanes)] = sum;
  }
}

// Block (tile, channel), of kLoadThreads threads.
EVOPULSE_HD void load_thread(const LoadLaunch& launch, std::uint32_t tile, std::uint32_t channel, int thread) {
  if (launch.step == LoadStep::kQuantise) quantise_rows(launch, channel, tile, thread);
  if (launch.step == LoadStep::kDerive) derive_rows(launch, channel, tile, thread);
  if (launch.step == LoadStep::kSum && thread < kLanes) sum_rows(launch, channel, tile, thread);
}

}  // namespace evopulse::np
