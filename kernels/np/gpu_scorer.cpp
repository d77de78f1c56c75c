// Plans the cuda backend's memory, copies and launches.
#include <algorithm>

#include <evopulse/error.hpp>

#include "kernels/np/gpu.hpp"
#include "kernels/np/gpu_blocks.hpp"
#include "kernels/np/packing.hpp"

namespace evopulse::np {
namespace {

struct Bin {
  std::uint32_t jobs = 0;
  std::uint32_t first_job = 0;
  std::uint32_t most_tiles = 0;
  bool uses_memory = false;
};
using Bins = std::array<Bin, kBlockKinds>;

class GpuScorer final : public Scorer {
 public:
  GpuScorer(Backend backend, std::unique_ptr<GpuDevice> device)
      : backend_(std::move(backend)), device_(std::move(device)) {}

  bool is_on_gpu() const override { return true; }

  void load_signals(int number, const Signals& signals, std::span<const Channel> channels) override {
    device_->select();
    layout_.plan(signals);
    const LoadLaunch launch =
        place_set(number, channels.empty() ? signals.channels : channels.size(), !channels.empty());
    if (signals.size() > 0) upload_signals(signals, channels, launch);
    device_->wait();
  }

  void load_device_signals(int number, const DeviceSignals& signals) override {
    device_->select();
    layout_.plan(signals.signals, [&](std::size_t) { return signals.length; });
    LoadLaunch launch = place_set(number, signals.channels, false);
    if (signals.signals == 0) return;
    device_->wait_for_others();
    std::uint32_t refused = 0;
    launch.step = LoadStep::kQuantise;
    launch.floats = signals.values;
    launch.refused = reinterpret_cast<std::uint32_t*>(results_->reserve(sizeof(refused)));
    device_->zero(launch.refused, sizeof(refused));
    device_->launch(launch);
    sum_if_kept(launch);
    device_->copy(&refused, launch.refused, sizeof(refused));
    device_->wait();
    if (refused != 0) throw InputError("signals must hold values from 0 to 256, and no NaN");
  }

  std::shared_ptr<float> allocate_on_gpu(std::size_t count) override {
    device_->select();
    const std::shared_ptr<GpuDevice::Buffer> buffer = device_->device_buffer();
    return {buffer, reinterpret_cast<float*>(buffer->reserve(count * sizeof(float)))};
  }

  void load_target(int number, Target target) override {
    device_->select();
    LoadedTarget& loaded = numbered(targets_, number);
    Packing packing;
    const auto values = packing.add<std::int32_t>(target.values.size());
    const auto weights = packing.add<std::int32_t>(target.weights.size());
    std::byte* memory = reserve(loaded.buffer, packing);
    loaded.values = upload(values, memory, target.values.data());
    loaded.weights = upload(weights, memory, target.weights.data());
    device_->wait();
  }

  void score(const Batch& batch, Scores& scores) override {
    device_->select();
    const Bins bins = sort_into_bins(batch);
    PulseLaunch launch = upload_programs(batch);

    Packing packing;
    const auto moments = packing.add<Moments>(scores.moments.size());
    const auto node_moments = packing.add<Moments>(scores.node_moments.size());
    const std::size_t summed_bytes = packing.bytes();
    const auto responses = packing.add<std::int32_t>(scores.responses.size());
    const auto node_means = packing.add<std::int32_t>(scores.node_means.size());
    std::byte* memory = results_->reserve(packing.roomy_bytes());
    device_->zero(memory, summed_bytes);
    launch.moments = moments.in(memory);
    launch.node_moments = node_moments.in(memory);
    launch.responses = responses.in(memory);
    launch.node_means = node_means.in(memory);
    launch.float_responses = batch.device_responses;

    for (std::size_t bin = 0; bin < bins.size(); ++bin) launch_bin(launch, bin, bins[bin]);

    device_->copy(scores.moments.data(), launch.moments, moments.bytes());
    device_->copy(scores.node_moments.data(), launch.node_moments, node_moments.bytes());
    device_->copy(scores.responses.data(), launch.responses, responses.bytes());
    device_->copy(scores.node_means.data(), launch.node_means, node_means.bytes());
    device_->wait();
  }

 private:
  struct LoadedSet {
    std::unique_ptr<GpuDevice::Buffer> buffer;
    TileView view;
  };
  struct LoadedTarget {
    std::unique_ptr<GpuDevice::Buffer> buffer;
    const std::int32_t* values = nullptr;
    const std::int32_t* weights = nullptr;
  };
  struct ChunkStart {
    std::size_t op = 0;
    std::size_t number = 0;
  };

  std::byte* reserve(std::unique_ptr<GpuDevice::Buffer>& buffer, const Packing& packing) {
    if (!buffer) buffer = device_->device_buffer();
    return buffer->reserve(packing.bytes());
  }

  template <class Item>
  Item* upload(const Packing::Part<Item>& part, std::byte* memory, const Item* items) {
    device_->copy(part.in(memory), items, part.bytes());
    return part.in(memory);
  }

  // Makes room for a set laid out as `layout_`, and says where its samples and sums go.
  LoadLaunch place_set(int number, std::size_t channels, bool derived) {
    LoadedSet& set = numbered(sets_, number);
    const std::size_t size = channels * layout_.channel_size;
    Packing packing;
    const auto tiles = packing.add<Tile>(layout_.tiles.size());
    const auto lengths = packing.add<std::int32_t>(layout_.lengths.size());
    const auto samples = packing.add<Sample>(size);
    const auto sums = packing.add<std::uint32_t>(keeps_sums(size, derived) ? size : 0);
    std::byte* memory = reserve(set.buffer, packing);
    set.view = layout_.view(samples.in(memory), sums.in(memory));
    set.view.tiles = upload(tiles, memory, layout_.tiles.data());
    set.view.lengths = upload(lengths, memory, layout_.lengths.data());
    return {.set = set.view,
            .channels = static_cast<std::uint32_t>(channels),
            .samples = samples.in(memory),
            .sums = sums.in(memory)};
  }

  void upload_signals(const Signals& signals, std::span<const Channel> channels, LoadLaunch launch) {
    const std::size_t size = signals.channels * layout_.channel_size;
    if (size > tiled_.capacity()) require_memory_if_large(backend_, {.host = size * sizeof(Sample)});
    fill_tiles(backend_, signals, layout_, tiled_.reserve(size));
    if (channels.empty()) {
      device_->copy(launch.samples, tiled_.data(), size * sizeof(Sample));
      sum_if_kept(launch);
      return;
    }
    Packing packing;
    const auto sources = packing.add<Sample>(size);
    const auto rules = packing.add<Channel>(channels.size());
    std::byte* memory = inputs_->reserve(packing.roomy_bytes());
    launch.step = LoadStep::kDerive;
    launch.set.samples = upload(sources, memory, tiled_.data());
    launch.rules = upload(rules, memory, channels.data());
    device_->launch(launch);
  }

  void sum_if_kept(LoadLaunch launch) {
    launch.step = LoadStep::kSum;
    if (launch.sums != nullptr) device_->launch(launch);
  }

  // Also fills `ranks_` with each job's place in the order of the bins.
  Bins sort_into_bins(const Batch& batch) {
    Bins bins{};
    ranks_.resize(batch.jobs.size());
    for (const FlatChunk& chunk : batch.chunks) {
      for (const FlatProgram& program : chunk.programs) {
        const std::uint32_t tiles = sets_[program.set].view.tile_count;
        Bin& bin = bins[ranks_[program.job] = block_kind_for(program.ops, tiles)];
        ++bin.jobs;
        bin.most_tiles = std::max(bin.most_tiles, tiles);
        bin.uses_memory |= program.uses_memory;
      }
    }
    for (std::size_t bin = 1; bin < bins.size(); ++bin)
      bins[bin].first_job = bins[bin - 1].first_job + bins[bin - 1].jobs;
    Bins filling = bins;
    for (std::uint32_t& rank : ranks_) rank = filling[rank].first_job++;
    return bins;
  }

  PulseLaunch upload_programs(const Batch& batch) {
    starts_.assign(1, {});
    for (const FlatChunk& chunk : batch.chunks) {
      starts_.push_back({starts_.back().op + chunk.ops.size(), starts_.back().number + chunk.numbers.size()});
    }
    if (std::max(starts_.back().op, starts_.back().number) >> 31U != 0) {
      throw CapacityError("these programs are too many for one call: score them in parts");
    }
    Packing packing;
    const auto jobs = packing.add<GpuJob>(batch.jobs.size());
    const auto ops = packing.add<GpuOp>(starts_.back().op);
    const auto numbers = packing.add<float>(starts_.back().number);
    std::byte* staged = staging_->reserve(packing.roomy_bytes());
    backend_.parallel_for(batch.chunks.size(), 4, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        const FlatChunk& chunk = batch.chunks[index];
        std::ranges::copy(chunk.numbers, numbers.in(staged) + starts_[index].number);
        for (const FlatProgram& program : chunk.programs) {
          const GpuJob& job = jobs.in(staged)[ranks_[program.job]] = job_of(program, starts_[index], batch.wanted);
          decode_ops(std::span(chunk.ops).subspan(program.first_op, program.ops), job.set,
                     ops.in(staged) + job.program.first_op);
        }
      }
    });
    std::byte* memory = inputs_->reserve(packing.roomy_bytes());
    device_->copy(memory, staged, packing.bytes());
    return {.jobs = jobs.in(memory), .ops = ops.in(memory), .numbers = numbers.in(memory)};
  }

  GpuJob job_of(const FlatProgram& program, const ChunkStart& start, const Wanted& wanted) const {
    GpuJob job{program, sets_[program.set].view};
    job.program.first_op += start.op;
    job.program.first_number += start.number;
    if (wanted.moments || wanted.node_moments) {
      job.values = targets_[program.target].values;
      job.weights = targets_[program.target].weights;
    }
    return job;
  }

  void launch_bin(PulseLaunch launch, std::size_t index, const Bin& bin) {
    constexpr std::uint32_t kTallestGrid = 65535;
    launch.shape = shape_of(index);
    launch.warps = warps_of(index);
    launch.jobs += bin.first_job;
    launch.job_count = bin.jobs;
    const BlockShape& shape = kBlockShapes[launch.shape];
    const SharedLayout layout(shape.ops, shape.tiles, launch.warps);
    launch.shared_bytes = (bin.uses_memory ? layout.end : layout.cells) * static_cast<int>(sizeof(float));
    const auto groups = divide_up<std::uint32_t>(bin.most_tiles, shape.tiles);
    for (launch.first_group = 0; launch.first_group < groups; launch.first_group += kTallestGrid) {
      launch.groups = std::min(groups - launch.first_group, kTallestGrid);
      device_->launch(launch);
    }
  }

  Backend backend_;
  std::unique_ptr<GpuDevice> device_;
  std::unique_ptr<GpuDevice::Buffer> staging_ = device_->pinned_buffer();
  std::unique_ptr<GpuDevice::Buffer> inputs_ = device_->device_buffer();
  std::unique_ptr<GpuDevice::Buffer> results_ = device_->device_buffer();
  std::vector<LoadedSet> sets_;
  std::vector<LoadedTarget> targets_;
  TileLayout layout_;
  LineBuffer<Sample> tiled_;
  std::vector<std::uint32_t> ranks_;
  std::vector<ChunkStart> starts_;
};

}  // namespace

std::unique_ptr<Scorer> make_gpu_scorer(const Backend& backend, std::unique_ptr<GpuDevice> device) {
  return std::make_unique<GpuScorer>(backend, std::move(device));
}

}  // namespace evopulse::np
