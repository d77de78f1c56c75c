// Derives channels a tile at a time. Raw values are integers below 2^24, so floats hold them exactly, fused or not.
#include <algorithm>
#include <array>
#include <bit>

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

using Floats = hn::CappedTag<float, kLanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;

// Within 2^22 of this, consecutive floats are consecutive integers, so their bits need no conversion.
constexpr float kBias = 0x1.8p23F;
static_assert(3 * kMaxTapWeight * 65535 < 1 << 22);

// Consecutive rows that have the same taps inside the tile. The other taps weigh 0, and point somewhere harmless.
struct Stretch {
  int end;
  std::array<float, kTaps> weights;
  std::array<std::ptrdiff_t, kTaps> distances;  // from the row itself, in items
};

Stretch stretch_from(int row, int rows, const Channel& channel) {
  Stretch stretch{.end = rows};
  for (int k = 0; k < kTaps; ++k) {
    const int distance = (k - (kTaps / 2)) * channel.dilation;
    if (row + distance >= rows) continue;
    if (row + distance < 0) {
      stretch.end = std::min(stretch.end, -distance);
      continue;
    }
    stretch.end = std::min(stretch.end, rows - distance);
    stretch.weights[k] = channel.dilation > 0 ? channel.weights[k] : int{k == kTaps / 2};
    stretch.distances[k] = distance * kLanes;
  }
  return stretch;
}

// rules::channel_base for a whole tile.
class BaseTile {
 public:
  explicit BaseTile(const DeriveTask& task)
      : task_(task), rows_(task.layout->tiles[task.tile].longest), lengths_(&task.layout->lengths[task.tile * kLanes]) {
    static thread_local LineBuffer<Sample> samples;
    static thread_local LineBuffer<float> values;
    samples_ = samples.reserve(static_cast<std::size_t>(rows_ + 1) * kLanes);
    values_ = values.reserve(static_cast<std::size_t>(rows_) * kLanes);
  }

  int rows() const { return rows_; }
  const std::int32_t* lengths() const { return lengths_; }

  void select(const Channel& channel) {
    const bool same_source = selected_ != nullptr && selected_->source == channel.source;
    if (!same_source) fill_tile(*task_.signals, channel.source, task_.tile, rows_ + 1, samples_);
    if (!same_source || selected_->difference != channel.difference) fill_base(channel.difference ? 1 : 0);
    selected_ = &channel;
  }

  // Calls `use(item, raw)` with each vector of rules::channel_raw for the selected channel.
  template <class Use>
  HWY_INLINE void convolve(const Use& use) const {
    const float* values = values_;
    for (int row = 0; row < rows_;) {
      const Stretch stretch = stretch_from(row, rows_, *selected_);
      const auto weights = stretch.weights;
      const auto distances = stretch.distances;
      const std::ptrdiff_t end = stretch.end * kLanes;
      for (std::ptrdiff_t first = row * kLanes; first < end; first += kLanes) {
        std::array<const float*, kTaps> rows;
        for (int k = 0; k < kTaps; ++k) rows[k] = values + (first + distances[k]);
#pragma GCC unroll 2
        for (std::size_t lane = 0; lane < kLanes; lane += hn::MaxLanes(Floats())) {
          // In three short chains, since each multiply-add waits for the one before.
          const auto three_taps = [&](int tap) HWY_ATTR {
            auto sum = hn::Set(Floats(), kBias);
#pragma GCC unroll 3
            for (int k = tap; k < tap + 3; ++k) {
              sum = hn::MulAdd(hn::Set(Floats(), weights[k]), hn::Load(Floats(), rows[k] + lane), sum);
            }
            return hn::BitCast(Words(), sum);
          };
          const auto biased = hn::Add(hn::Add(three_taps(0), three_taps(3)), three_taps(6));
          use(first + lane,
              hn::BitCast(Ints(), hn::Sub(biased, hn::Set(Words(), 3 * std::bit_cast<std::uint32_t>(kBias)))));
        }
      }
      row = stretch.end;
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
  }

  const DeriveTask& task_;
  int rows_;
  const std::int32_t* lengths_;
  Sample* samples_;
  float* values_;
  const Channel* selected_ = nullptr;
};

// rules::channel_sample, by a saturating pack.
void derive_channel(const BaseTile& base, const Channel& channel, Sample* samples) {
  const auto offset = hn::Set(Ints(), channel.offset);
  const auto scale = hn::Set(Ints(), channel.scale);
  const auto most = hn::Set(Ints(), rules::channel_reach(channel.scale) + 1);
  const auto least = hn::Neg(most);
  const auto middle = hn::Set(Ints(), 32768);
  const hn::Rebind<Sample, Ints> shorts;
  base.convolve([=](std::ptrdiff_t item, hn::Vec<Ints> raw) HWY_ATTR {
    const auto scaled = hn::ShiftRight<14>(hn::Mul(hn::Clamp(hn::Sub(raw, offset), least, most), scale));
    hn::Store(hn::DemoteTo(shorts, hn::Add(scaled, middle)), shorts, samples + item);
  });
}

// The sums of a block of rows are exact, and the blocks are added in a fixed order.
RawSums measure_channel(const BaseTile& base, const std::int32_t* HWY_RESTRICT lengths) {
  constexpr int kBlock = 32 * kLanes;
  static thread_local LineBuffer<std::int32_t> buffer;
  const int items = base.rows() * kLanes;
  std::int32_t* raws = buffer.reserve(items);
  base.convolve([=](std::ptrdiff_t item, hn::Vec<Ints> raw) HWY_ATTR { hn::Store(raw, Ints(), raws + item); });
  for (int row = *std::min_element(lengths, lengths + kLanes); row < base.rows(); ++row) {
    for (int lane = 0; lane < kLanes; ++lane) raws[(row * kLanes) + lane] &= -int{row < lengths[lane]};
  }
  RawSums sums;
  for (int begin = 0; begin < items; begin += kBlock) {
    std::int64_t sum = 0;
    std::int64_t squares = 0;
    for (const std::int64_t raw : std::span(raws + begin, std::min(kBlock, items - begin))) {
      sum += raw;
      squares += raw * raw;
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
