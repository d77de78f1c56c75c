#pragma once

#include <cstddef>
#include <span>

#include <evopulse/np/signals.hpp>

#include "kernels/np/rules.hpp"

namespace evopulse::np {

// One sample of a valid channel, given all of its source.
inline Sample derived_sample(std::span<const Sample> source, const Channel& channel, std::size_t position) {
  const std::int32_t raw = rules::channel_raw(source.data(), 1, static_cast<int>(source.size()), channel.difference,
                                              channel.dilation, channel.weights.data(), static_cast<int>(position));
  return rules::channel_sample(raw, channel.offset, channel.scale, rules::channel_reach(channel.scale));
}

}  // namespace evopulse::np
