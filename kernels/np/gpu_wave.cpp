#include "kernels/np/gpu_wave.hpp"

#include <algorithm>
#include <atomic>

#include <evopulse/error.hpp>

#include "kernels/np/packing.hpp"

namespace evopulse::np {
namespace {

// Launches follow one another. Where all the jobs together hardly fill a GPU, one launch of the largest block is
// quicker.
int fewest_ops_of_block(std::span<const FlatChunk> chunks, const Loaded& loaded) {
  constexpr std::size_t kFewTiles = 4096;
  std::size_t tiles = 0;
  int most_ops = 0;
  for (const FlatChunk& chunk : chunks) {
    for (const FlatProgram& program : chunk.programs) {
      tiles += loaded.sets[program.set].tile_count;
      most_ops = std::max<int>(most_ops, program.ops);
    }
    if (tiles > kFewTiles) return 0;
  }
  return std::min(most_ops, kBlockShapes[0].ops * kBlockShapes[0].most_warps);
}

}  // namespace

void Wave::queue(const Backend& backend, std::span<const FlatChunk> chunks, const Loaded& loaded, PulseLaunch launch) {
  sort_into_bins(chunks, loaded);
  const bool is_plain =
      upload(backend, chunks, loaded, launch) && launch.node_means == nullptr && launch.node_moments == nullptr;
  for (std::size_t kind = 0; kind < bins_.size(); ++kind) launch_bin(launch, kind, is_plain);
}

void Wave::sort_into_bins(std::span<const FlatChunk> chunks, const Loaded& loaded) {
  const int fewest_ops = fewest_ops_of_block(chunks, loaded);
  bins_ = {};
  seats_.clear();
  starts_.assign(1, {});
  for (const FlatChunk& chunk : chunks) {
    for (const FlatProgram& program : chunk.programs) {
      const std::uint32_t tiles = loaded.sets[program.set].tile_count;
      const auto kind = static_cast<std::uint32_t>(block_kind_for(std::max<int>(program.ops, fewest_ops), tiles));
      Bin& bin = bins_[kind];
      seats_.push_back({kind, bin.jobs++});
      bin.most_tiles = std::max(bin.most_tiles, tiles);
      bin.uses_memory |= program.uses_memory;
    }
    const ChunkStart start = starts_.back();
    starts_.push_back({seats_.size(), start.op + chunk.ops.size(), start.number + chunk.numbers.size()});
  }
  for (std::size_t kind = 1; kind < bins_.size(); ++kind) {
    bins_[kind].first_job = bins_[kind - 1].first_job + bins_[kind - 1].jobs;
  }
}

bool Wave::upload(const Backend& backend, std::span<const FlatChunk> chunks, const Loaded& loaded,
                  PulseLaunch& launch) {
  if (std::max(starts_.back().op, starts_.back().number) >> 31U != 0) {
    throw CapacityError("these programs are too many for one call: score them in parts");
  }
  Packing packing;
  const auto jobs = packing.add<GpuJob>(seats_.size());
  const auto ops = packing.add<GpuOp>(starts_.back().op);
  const auto numbers = packing.add<float>(starts_.back().number);
  std::byte* staged = staging_.reserve(packing.roomy_bytes());
  const bool has_targets = launch.moments != nullptr || launch.node_moments != nullptr;
  std::atomic<bool> is_plain = true;
  backend.parallel_for(chunks.size(), 2, [&](std::size_t begin, std::size_t end) {
    bool has_more = false;
    for (std::size_t index = begin; index < end; ++index) {
      const FlatChunk& chunk = chunks[index];
      const ChunkStart& start = starts_[index];
      std::ranges::copy(chunk.numbers, numbers.in(staged) + start.number);
      for (std::size_t next = start.job; const FlatProgram& program : chunk.programs) {
        const auto [kind, rank] = seats_[next++];
        const TargetView target = has_targets ? loaded.targets[program.target] : TargetView();
        GpuJob& job = jobs.in(staged)[bins_[kind].first_job + rank];
        job = {program, loaded.sets[program.set], target.values, target.weights};
        job.program.first_op += start.op;
        job.program.first_number += start.number;
        has_more |= decode_ops(std::span(chunk.ops).subspan(program.first_op, program.ops), job.set, kind,
                               ops.in(staged) + job.program.first_op);
        has_more |= !total_fits_32_bits(program);
      }
    }
    if (has_more) is_plain = false;
  });
  std::byte* memory = inputs_.reserve(packing.roomy_bytes());
  device_->copy(memory, staged, packing.bytes());
  launch.jobs = jobs.in(memory);
  launch.ops = ops.in(memory);
  launch.numbers = numbers.in(memory);
  return is_plain;
}

void Wave::launch_bin(PulseLaunch launch, std::size_t kind, bool is_plain) {
  constexpr std::uint32_t kTallestGrid = 65535;
  const Bin& bin = bins_[kind];
  launch.shape = is_plain && shape_of(kind) == 0 ? kPlainShape : shape_of(kind);
  launch.warps = warps_of(kind);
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

}  // namespace evopulse::np
