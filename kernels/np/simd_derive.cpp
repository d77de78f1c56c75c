// Derives channels a tile at a time. Raw values are integers below 2^24, so floats hold them exactly, fused or not.
#include <algorithm>
#include <array>

#include "kernels/np/rules.hpp"
#include "kernels/np/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/np/simd_derive.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::np::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Rows of raw values are made this many at a time, and used while they are in the first-level cache.
constexpr int kRawRows = 32;

// rules::channel_base for a whole tile, followed by a row of zeros that stands for everything outside.
class BaseTile {
 public:
  explicit BaseTile(const DeriveTask& task)
      : task_(task), rows_(task.layout->tiles[task.tile].longest), lengths_(&task.layout->lengths[task.tile * kLanes]) {
    static thread_local LineBuffer<Sample> samples;
    static thread_local LineBuffer<float> values;
    samples_ = samples.reserve(static_cast<std::size_t>(rows_ + 1) * kLanes);
    values_ = values.reserve(static_cast<std::size_t>(rows_ + 1) * kLanes);
  }

  int rows() const { return rows_; }
  const std::int32_t* lengths() const { return lengths_; }

  void select(const Channel& channel) {
    const bool same_source = selected_ != nullptr && selected_->source == channel.source;
    if (!same_source) fill_tile(*task_.signals, channel.source, task_.tile, rows_ + 1, samples_);
    if (!same_source || selected_->difference != channel.difference) fill_base(channel.difference ? 1 : 0);
    selected_ = &channel;
  }

  // rules::channel_raw of the selected channel, for the rows [begin, end).
  void convolve(int begin, int end, std::int32_t* HWY_RESTRICT raw) const {
    const hn::CappedTag<float, kLanes> floats;
    const hn::RebindToSigned<decltype(floats)> ints;
    const int dilation = selected_->dilation;
    std::array<float, kTaps> weights{};
    if (dilation == 0) weights[kTaps / 2] = 1;
    if (dilation != 0) std::ranges::copy(selected_->weights, weights.begin());
    const auto outside = static_cast<std::uint32_t>(rows_ * kLanes);
    const float* values = values_;
    for (int row = begin; row < end; ++row, raw += kLanes) {
      std::array<const float*, kTaps> taps;
#pragma GCC unroll 9
      for (int k = 0; k < kTaps; ++k) {
        taps[k] = values + std::min(static_cast<std::uint32_t>((row + ((k - 4) * dilation)) * kLanes), outside);
      }
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(floats)) {
        auto sum = hn::Mul(hn::Set(floats, weights[0]), hn::Load(floats, taps[0] + lane));
#pragma GCC unroll 8
        for (int k = 1; k < kTaps; ++k) {
          sum = hn::MulAdd(hn::Set(floats, weights[k]), hn::Load(floats, taps[k] + lane), sum);
        }
        hn::Store(hn::NearestInt(sum), ints, raw + lane);
      }
    }
  }

 private:
  void fill_base(int difference) {
    for (int row = 0; row < rows_; ++row) {
      const Sample* HWY_RESTRICT here = samples_ + (row * kLanes);
      const Sample* HWY_RESTRICT ahead = here + (difference * kLanes);
      float* HWY_RESTRICT values = values_ + (row * kLanes);
      for (int lane = 0; lane < kLanes; ++lane) {
        const std::int32_t value = ahead[lane] - (difference * here[lane]) - ((1 - difference) * 32768);
        values[lane] = static_cast<float>(value & -static_cast<std::int32_t>(row < lengths_[lane] - difference));
      }
    }
    std::fill_n(values_ + (rows_ * kLanes), kLanes, 0.0F);
  }

  const DeriveTask& task_;
  int rows_;
  const std::int32_t* lengths_;
  Sample* samples_;
  float* values_;
  const Channel* selected_ = nullptr;
};

void derive_channel(const BaseTile& base, const Channel& channel, Sample* HWY_RESTRICT samples) {
  const std::int32_t offset = channel.offset;
  const std::int32_t scale = channel.scale;
  const std::int32_t reach = rules::channel_reach(scale);
  HWY_ALIGN_MAX std::int32_t raw[kRawRows * kLanes];
  for (int begin = 0; begin < base.rows(); begin += kRawRows) {
    const int count = std::min(kRawRows, base.rows() - begin) * kLanes;
    base.convolve(begin, begin + (count / kLanes), raw);
    for (int i = 0; i < count; ++i) samples[i] = rules::channel_sample(raw[i], offset, scale, reach);
    samples += count;
  }
}

// A block's sums are exact, and are added in a fixed order.
RawSums measure_channel(const BaseTile& base, const std::int32_t* HWY_RESTRICT lengths) {
  HWY_ALIGN_MAX std::int32_t raw[kRawRows * kLanes];
  const std::int32_t shortest = *std::min_element(lengths, lengths + kLanes);
  RawSums sums;
  for (int begin = 0; begin < base.rows(); begin += kRawRows) {
    const int rows = std::min(kRawRows, base.rows() - begin);
    base.convolve(begin, begin + rows, raw);
    for (int row = std::max(shortest - begin, 0); row < rows; ++row) {
      for (int lane = 0; lane < kLanes; ++lane) {
        raw[(row * kLanes) + lane] &= -static_cast<std::int32_t>(begin + row < lengths[lane]);
      }
    }
    std::int64_t sum = 0;
    std::int64_t squares = 0;
    for (int i = 0; i < rows * kLanes; ++i) {
      sum += raw[i];
      squares += std::int64_t{raw[i]} * raw[i];
    }
    sums.sum += static_cast<double>(sum);
    sums.squares += static_cast<double>(squares);
  }
  return sums;
}

}  // namespace

void derive_tile_here(const DeriveTask& task, Sample* samples) {
  BaseTile base(task);
  for (const std::uint32_t index : task.chosen) {
    base.select(task.channels[index]);
    derive_channel(base, task.channels[index],
                   samples + (index * task.layout->channel_size) + task.layout->tiles[task.tile].start);
  }
}

void measure_tile_here(const DeriveTask& task, RawSums* sums) {
  BaseTile base(task);
  std::array<std::int32_t, kLanes> lengths{};  // 0 for the lanes that only repeat the last signal
  std::copy_n(base.lengths(), std::min<std::size_t>(kLanes, task.layout->signals - (task.tile * kLanes)),
              lengths.begin());
  for (const std::uint32_t index : task.chosen) {
    base.select(task.channels[index]);
    sums[index] = measure_channel(base, lengths.data());
  }
}

}  // namespace evopulse::np::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse::np {

HWY_EXPORT(derive_tile_here);
HWY_EXPORT(measure_tile_here);

void derive_tile(const DeriveTask& task, Sample* samples) { HWY_DYNAMIC_DISPATCH(derive_tile_here)(task, samples); }
void measure_tile(const DeriveTask& task, RawSums* sums) { HWY_DYNAMIC_DISPATCH(measure_tile_here)(task, sums); }

}  // namespace evopulse::np
#endif
