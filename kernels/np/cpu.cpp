// The cpu backend: cuts the work into tasks for the threads.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "kernels/np/scorer.hpp"
#include "kernels/np/simd.hpp"

namespace evopulse::np {
namespace {

void for_each_derive_task(const Backend& backend, const Signals& signals, const TileLayout& layout,
                          std::span<const Channel> channels, const std::function<void(const DeriveTask&)>& work) {
  std::vector<std::uint32_t> order(channels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::uint32_t i) { return std::tuple(channels[i].source, channels[i].difference, i); });
  // Each task transposes its tile afresh, so a tile is split only if the threads would otherwise lack work.
  const std::size_t tiles = layout.tiles.size();
  const std::size_t parts =
      std::min(divide_up<std::size_t>(backend.threads(), tiles), divide_up<std::size_t>(order.size(), 8));
  backend.parallel_for(tiles * parts, 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t item = begin; item < end; ++item) {
      const std::size_t first = item % parts * order.size() / parts;
      const std::size_t last = (item % parts + 1) * order.size() / parts;
      work({&signals, &layout, item / parts, channels, std::span(order).subspan(first, last - first)});
    }
  });
}

class CpuScorer final : public Scorer {
 public:
  explicit CpuScorer(Backend backend) : backend_(std::move(backend)) {}

  void load_signals(int number, const Signals& signals, std::span<const Channel> channels) override {
    Set& set = numbered(sets_, number);
    set.layout.plan(signals);
    if (signals.size() == 0) {
      set.view = {};
      return;
    }
    const std::size_t count = channels.empty() ? signals.channels : channels.size();
    const std::size_t size = count * set.layout.channel_size;
    if (size > set.samples.capacity()) require_memory_if_large(backend_, {.host = size * sizeof(Sample)});
    Sample* samples = set.samples.reserve(size);
    if (channels.empty()) {
      fill_tiles(backend_, signals, set.layout, samples);
    } else {
      for_each_derive_task(backend_, signals, set.layout, channels,
                           [&](const DeriveTask& task) { derive_tile(task, samples); });
    }
    set.view = set.layout.view(samples);
    set.channels = count;
    if (keeps_sums(size, !channels.empty())) add_sums(set, count);
  }

  void load_target(int number, Target target) override { numbered(targets_, number) = std::move(target); }

  void score(const Batch& batch, Scores& scores) override {
    batch.flatten(0, batch.chunks.size());
    plan_parts(batch);
    backend_.parallel_for(parts_.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) score_part(parts_[index], batch.wanted, scores);
    });
  }

 private:
  struct Set {
    TileLayout layout;
    LineBuffer<Sample> samples;
    LineBuffer<std::uint32_t> sums;
    TileView view;
    std::size_t channels = 0;
  };

  // A chunk's programs on some of the tiles: all, unless the threads would otherwise lack work.
  struct Part {
    const FlatChunk* chunk;
    std::uint32_t first_tile, end_tile;
    std::uint32_t slice;  // so many tiles at a time stay in the cache from one program to the next
    bool alone;
  };

  void add_sums(Set& set, std::size_t channels) const {
    const TileView view = set.view;
    std::uint32_t* sums = set.sums.reserve(channels * view.channel_size);
    backend_.parallel_for(channels * view.tile_count, 8, [&](std::size_t begin, std::size_t end) {
      for (std::size_t item = begin; item < end; ++item) {
        const Tile& tile = view.tiles[item % view.tile_count];
        const std::size_t start = (item / view.tile_count * view.channel_size) + tile.start;
        std::fill_n(sums + start, kLanes, 0U);
        for (std::size_t i = start; i < start + (tile.longest * std::size_t{kLanes}); ++i) {
          sums[i + kLanes] = sums[i] + view.samples[i];
        }
      }
    });
    set.view.sums = sums;
  }

  // Where programs are bound by their reading of ranges, the tiles that they share should fit the second-level cache.
  static std::size_t tiles_in_cache(const Set& set) {
    constexpr std::size_t kCacheBytes = std::size_t{768} * 1024;
    const std::size_t bytes = set.channels * set.view.channel_size * sizeof(Sample);
    return std::clamp<std::size_t>(kCacheBytes * set.view.tile_count / std::max<std::size_t>(bytes, 1), 1, 8);
  }

  void plan_parts(const Batch& batch) {
    const auto parts_wanted = divide_up<std::size_t>((4 * (backend_.threads() - 1)) + 1, batch.chunks.size());
    parts_.clear();
    for (const FlatChunk& chunk : batch.chunks) {
      const auto tiles_of = [&](const FlatProgram& program) { return sets_[program.set].view.tile_count; };
      const Set& largest = sets_[std::ranges::max_element(chunk.programs, {}, tiles_of)->set];
      const std::uint32_t tiles = largest.view.tile_count;
      const auto share = static_cast<std::uint32_t>(divide_up<std::size_t>(tiles, parts_wanted));
      const auto slice = static_cast<std::uint32_t>(tiles_in_cache(largest));
      for (std::uint32_t first = 0; first < tiles; first += share) {
        parts_.push_back({&chunk, first, std::min(first + share, tiles), slice, share == tiles});
      }
    }
  }

  void score_part(const Part& part, const Wanted& wanted, Scores& scores) const {
    const FlatChunk& chunk = *part.chunk;
    for (std::uint32_t first = part.first_tile; first < part.end_tile; first += part.slice) {
      for (const FlatProgram& program : chunk.programs) {
        const TileView& set = sets_[program.set].view;
        const std::uint32_t end = std::min({first + part.slice, part.end_tile, set.tile_count});
        if (first >= end) continue;
        const Target* target = wanted.moments || wanted.node_moments ? &targets_[program.target] : nullptr;
        pulse_tiles({&program, chunk.ops.data() + program.first_op, chunk.numbers.data() + program.first_number, set,
                     target, first, end, wanted, part.alone},
                    scores);
      }
    }
  }

  Backend backend_;
  std::vector<Set> sets_;
  std::vector<Target> targets_;
  std::vector<Part> parts_;
};

}  // namespace

void standardise(const Backend& backend, const Signals& signals, std::span<Channel> channels) {
  validate(signals);
  for (const Channel& channel : channels) validate(channel, signals.channels);
  if (signals.size() == 0 || channels.empty()) return;
  TileLayout layout;
  layout.plan(signals);
  std::vector<RawSums> sums(layout.tiles.size() * channels.size());
  for_each_derive_task(backend, signals, layout, channels,
                       [&](const DeriveTask& task) { measure_tile(task, &sums[task.tile * channels.size()]); });

  const std::size_t count = signals.samples.size() / signals.channels;
  for (std::size_t index = 0; index < channels.size(); ++index) {
    RawSums total;
    for (std::size_t at = index; at < sums.size(); at += channels.size()) {
      total.sum += sums[at].sum;
      total.squares += sums[at].squares;
    }
    const double mean = total.sum / static_cast<double>(count);
    const double deviation = std::sqrt(std::max((total.squares / static_cast<double>(count)) - (mean * mean), 0.0));
    // A channel that never varies keeps its scale, so that other signals' noise is not blown up.
    const double scale = deviation < 0.5 ? kUnitScale : 32.0 * 256 * kUnitScale / deviation;
    channels[index].offset = static_cast<std::int32_t>(std::floor(mean + 0.5));
    channels[index].scale = static_cast<std::int32_t>(std::clamp<double>(std::floor(scale + 0.5), 1, kMaxScale));
  }
}

std::unique_ptr<Scorer> make_cpu_scorer(const Backend& backend) { return std::make_unique<CpuScorer>(backend); }

}  // namespace evopulse::np
