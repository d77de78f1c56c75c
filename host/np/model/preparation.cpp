#include <fmt/format.h>
#include <stdint.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "kernels/portable.hpp"

namespace evopulse::np {
namespace {

// The exported C holds the same text.
#define RULE inline
#include "host/np/model/preparation.inc"
#undef RULE

// Sums are rounded a block at a time, so its size must not depend on the number of threads.
constexpr std::size_t kSignalsInBlock = 64;
constexpr double kPreparedDeviation = 32;

// Sums of samples less a pivot. One of the samples is a good enough pivot to keep the variance precise.
struct SampleSums {
  double count = 0;
  double sum = 0;
  double squares = 0;
};

double first_sample(const Dataset& data, std::size_t channel) {
  for (std::size_t signal = 0; signal < data.size(); ++signal) {
    for (const float sample : data.channel(signal, channel)) {
      if (!std::isnan(sample)) return sample;
    }
  }
  return 0;
}

SampleSums sum_block(const Dataset& data, std::size_t channel, std::size_t block, double pivot) {
  SampleSums sums;
  const std::size_t end = std::min(data.size(), (block + 1) * kSignalsInBlock);
  for (std::size_t signal = block * kSignalsInBlock; signal < end; ++signal) {
    for (const float sample : data.channel(signal, channel)) {
      if (std::isnan(sample)) continue;
      const double distance = sample - pivot;
      sums = {sums.count + 1, sums.sum + distance, sums.squares + (distance * distance)};
    }
  }
  return sums;
}

Scaling fit_scaling(const Backend& backend, const Dataset& data, std::size_t channel) {
  const double pivot = first_sample(data, channel);
  std::vector<SampleSums> blocks(divide_up(data.size(), kSignalsInBlock));
  backend.parallel_for(blocks.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block) blocks[block] = sum_block(data, channel, block, pivot);
  });
  SampleSums all;
  for (const SampleSums& block : blocks)
    all = {all.count + block.count, all.sum + block.sum, all.squares + block.squares};

  const double count = std::max(all.count, 1.0);
  const double mean = all.sum / count;
  const double variance = (all.squares / count) - (mean * mean);
  const double gain = variance > 0 ? kPreparedDeviation / std::sqrt(variance) : 1;
  return {static_cast<float>(pivot + mean),
          static_cast<float>(std::min<double>(gain, std::numeric_limits<float>::max()))};
}

void require_preparable(const Preparation& preparation, std::size_t channels, std::span<const std::uint32_t> lengths) {
  if (channels != preparation.size()) {
    throw InputError(fmt::format("the signals have {} channels, and the model takes {}", channels, preparation.size()));
  }
  for (const std::size_t length : lengths) {
    if (length > kMaxLength) {
      throw InputError(fmt::format("a signal has {} samples, and programs read at most {}: cut it into windows", length,
                                   kMaxLength));
    }
  }
}

}  // namespace

Preparation fit_preparation(const Backend& backend, const Dataset& training) {
  Preparation preparation(training.channels);
  backend.parallel_for(preparation.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t channel = begin; channel < end; ++channel)
      preparation[channel] = fit_scaling(backend, training, channel);
  });
  return preparation;
}

Signals prepare(const Backend& backend, const Preparation& preparation, const Dataset& data, std::size_t first,
                std::size_t count) {
  first = std::min(first, data.size());
  count = std::min(count, data.size() - first);
  require_preparable(preparation, data.channels, std::span(data.lengths).subspan(first, count));
  Signals signals{.channels = data.channels};
  signals.starts.reserve(count + 1);
  for (std::size_t signal = first; signal < first + count; ++signal) {
    signals.starts.push_back(signals.starts.back() + data.signal(signal).size());
  }
  signals.samples.resize(signals.starts.back());
  backend.parallel_for(count, kSignalsInBlock, [&](std::size_t begin, std::size_t end) {
    for (std::size_t signal = begin; signal < end; ++signal) {
      const std::uint32_t length = data.lengths[first + signal];
      for (std::size_t channel = 0; channel < data.channels; ++channel) {
        prepare_channel(data.channel(first + signal, channel).data(), length, preparation[channel].centre,
                        preparation[channel].gain, &signals.samples[signals.starts[signal] + (channel * length)]);
      }
    }
  });
  return signals;
}

}  // namespace evopulse::np
