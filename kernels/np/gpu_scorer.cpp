// Plans the cuda backend's memory and copies.
#include <algorithm>
#include <map>
#include <string>

#include <evopulse/error.hpp>

#include "kernels/np/gpu.hpp"
#include "kernels/np/gpu_wave.hpp"
#include "kernels/np/packing.hpp"

namespace evopulse::np {
namespace {

// A large batch goes in waves, so that the GPU scores one while the host flattens the next.
constexpr std::size_t kMostWaves = 8;
constexpr std::size_t kFewestJobsInWave = 1024;

using Bytes = cuda::DeviceArray<std::byte>;

class GpuScorer final : public Scorer {
 public:
  GpuScorer(Backend backend, std::unique_ptr<GpuDevice> device)
      : backend_(std::move(backend)), device_(std::move(device)) {}

  bool is_on_gpu() const override { return true; }

  void load_signals(int number, const Signals& signals, std::span<const Channel> channels) override {
    layout_.plan(signals);
    const LoadLaunch launch =
        place_set(number, channels.empty() ? signals.channels : channels.size(), !channels.empty());
    if (signals.size() > 0) upload_signals(signals, channels, launch);
    device_->wait();
  }

  void load_device_signals(int number, const DeviceSignals& signals) override {
    if (signals.signals > 0 && !device_->holds(signals.values)) {
      throw InputError("signals must be in the memory of GPU " + std::to_string(backend_.device()));
    }
    layout_.plan(signals.signals, [&](std::size_t) { return signals.length; });
    LoadLaunch launch = place_set(number, signals.channels, false);
    if (signals.signals == 0) return;
    device_->wait_for_default_stream();
    std::uint32_t refused = 0;
    launch.step = LoadStep::kQuantise;
    launch.floats = signals.values;
    launch.refused = reinterpret_cast<std::uint32_t*>(results_.reserve(sizeof(refused)));
    device_->fill(launch.refused, 0, sizeof(refused));
    device_->launch(launch);
    sum_if_kept(launch);
    device_->copy(&refused, launch.refused, sizeof(refused));
    device_->wait();
    if (refused != 0) throw InputError("signals must hold values from 0 to 256, and no NaN");
  }

  std::shared_ptr<float> allocate_on_gpu(std::size_t count) override {
    return std::static_pointer_cast<float>(
        device_->allocate(std::max<std::size_t>(count, 1) * sizeof(float), cuda::Place::device));
  }

  void load_target(int number, Target target) override {
    TargetView& loaded = numbered(loaded_.targets, number);
    Packing packing;
    const auto values = packing.add<std::int32_t>(target.values.size());
    const auto weights = packing.add<std::int32_t>(target.weights.size());
    std::byte* memory = reserve(target_memory_, number, packing);
    loaded.values = upload(values, memory, target.values.data());
    loaded.weights = upload(weights, memory, target.weights.data());
    device_->wait();
  }

  void score(const Batch& batch, Scores& scores) override {
    Packing packing;
    const auto moments = packing.add<Moments>(scores.moments.size());
    const auto node_moments = packing.add<Moments>(scores.node_moments.size());
    const std::size_t summed_bytes = packing.bytes();
    const auto responses = packing.add<std::int32_t>(scores.responses.size());
    const auto node_means = packing.add<std::int32_t>(scores.node_means.size());
    std::byte* memory = results_.reserve(packing.roomy_bytes());
    device_->fill(memory, 0, summed_bytes);
    PulseLaunch launch{};
    launch.moments = moments.in(memory);
    launch.node_moments = node_moments.in(memory);
    launch.responses = responses.in(memory);
    launch.node_means = node_means.in(memory);
    launch.float_responses = batch.device_responses;

    queue_waves(batch, launch);

    device_->copy(scores.moments.data(), launch.moments, moments.bytes());
    device_->copy(scores.node_moments.data(), launch.node_moments, node_moments.bytes());
    device_->copy(scores.responses.data(), launch.responses, responses.bytes());
    device_->copy(scores.node_means.data(), launch.node_means, node_means.bytes());
    device_->wait();
  }

 private:
  std::byte* reserve(std::map<int, Bytes>& memories, int number, const Packing& packing) {
    return memories.try_emplace(number, *device_).first->second.reserve(packing.bytes());
  }

  template <class Item>
  Item* upload(const Packing::Part<Item>& part, std::byte* memory, const Item* items) {
    device_->copy(part.in(memory), items, part.bytes());
    return part.in(memory);
  }

  // Makes room for a set laid out as `layout_`, and says where its samples and sums go.
  LoadLaunch place_set(int number, std::size_t channels, bool derived) {
    TileView& set = numbered(loaded_.sets, number);
    const std::size_t size = channels * layout_.channel_size;
    Packing packing;
    const auto tiles = packing.add<Tile>(layout_.tiles.size());
    const auto lengths = packing.add<std::int32_t>(layout_.lengths.size());
    const auto samples = packing.add<Sample>(size);
    const auto sums = packing.add<std::uint32_t>(keeps_sums(size, derived) ? size : 0);
    std::byte* memory = reserve(set_memory_, number, packing);
    set = layout_.view(samples.in(memory), sums.in(memory));
    set.tiles = upload(tiles, memory, layout_.tiles.data());
    set.lengths = upload(lengths, memory, layout_.lengths.data());
    return {.set = set,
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
    std::byte* memory = sources_.reserve(packing.roomy_bytes());
    launch.step = LoadStep::kDerive;
    launch.set.samples = upload(sources, memory, tiled_.data());
    launch.rules = upload(rules, memory, channels.data());
    device_->launch(launch);
  }

  void sum_if_kept(LoadLaunch launch) {
    launch.step = LoadStep::kSum;
    if (launch.sums != nullptr) device_->launch(launch);
  }

  void queue_waves(const Batch& batch, const PulseLaunch& results) {
    const std::size_t waves = std::clamp<std::size_t>(batch.jobs.size() / kFewestJobsInWave, 1, kMostWaves);
    while (waves_.size() < waves) waves_.emplace_back(*device_);
    try {
      for (std::size_t wave = 0; wave < waves; ++wave) {
        const std::size_t first = batch.chunks.size() * wave / waves;
        const std::size_t count = (batch.chunks.size() * (wave + 1) / waves) - first;
        batch.flatten(first, count);
        waves_[wave].queue(backend_, batch.chunks.subspan(first, count), loaded_, results);
      }
    } catch (...) {
      device_->wait();  // the earlier waves are still using their memory
      throw;
    }
  }

  Backend backend_;
  std::unique_ptr<GpuDevice> device_;
  Loaded loaded_;
  std::map<int, Bytes> set_memory_;
  std::map<int, Bytes> target_memory_;
  Bytes sources_{*device_};  // of the channels being derived
  Bytes results_{*device_};
  std::vector<Wave> waves_;
  TileLayout layout_;
  LineBuffer<Sample> tiled_;
};

}  // namespace

std::unique_ptr<Scorer> make_gpu_scorer(const Backend& backend, std::unique_ptr<GpuDevice> device) {
  return std::make_unique<GpuScorer>(backend, std::move(device));
}

}  // namespace evopulse::np
