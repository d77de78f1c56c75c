#include "kernels/ant/gpu/walker.hpp"

#include <algorithm>
#include <array>

#include "kernels/ant/food.hpp"
#include "kernels/ant/gpu/wide_network.hpp"
#include "kernels/cuda/gpu.hpp"

namespace evopulse::ant {
namespace {

constexpr std::uint64_t kSharedBytes = 48U << 10U;  // what every GPU gives a block unasked
constexpr int kHeadings = 4;

// Appends the trail's table. The offset is from the first table's start.
SharedTrail add_table(const Trail& trail, const FoodNumbers& numbers, std::vector<std::uint32_t>& tables) {
  const std::size_t first = tables.size();
  tables.resize(first + SharedTrail::kEntries);
  const auto pose = [&](int x, int y, std::uint32_t heading) {
    // Each row is rotated, or ants that follow a column of food would all read one bank of shared memory.
    const std::uint32_t cell = (y * trail.width) + ((x + (5 * y)) % trail.width);
    return (heading * SharedTrail::kQuarterTurn) + (cell << SharedTrail::kIndexShift);
  };
  constexpr std::array<int, kHeadings> kEastward{1, 0, -1, 0};
  for (int cell = 0; cell < trail.width * trail.height; ++cell) {
    const int x = cell % trail.width;
    const int y = cell / trail.width;
    for (int heading = 0; heading < kHeadings; ++heading) {
      const int ahead_x = (x + kEastward[heading] + trail.width) % trail.width;
      const int ahead_y = (y + kEastward[(heading + 3) % kHeadings] + trail.height) % trail.height;
      const std::uint32_t food = numbers.of_cell[(ahead_y * trail.width) + ahead_x];
      tables[first + (pose(x, y, heading) >> SharedTrail::kIndexShift)] =
          pose(ahead_x, ahead_y, heading) | SharedTrail::byte_of(food);
    }
  }
  return {.table = static_cast<std::uint32_t>(first * sizeof(std::uint32_t)),
          .start = pose(trail.start % trail.width, trail.start / trail.width, 0),
          .food = static_cast<int>(numbers.count),
          .steps = trail.steps};
}

}  // namespace

std::shared_ptr<Device> open_device([[maybe_unused]] const Backend& backend) {
  if constexpr (kHaveCuda) {
    if (backend.kind() == BackendKind::cuda) return open_cuda_device(backend.device());
  }
  return nullptr;
}

Walker::Walker(std::span<const Trail> trails, Device& device, std::uint64_t scratch_bytes)
    : device_(&device), scratch_bytes_(scratch_bytes) {
  std::vector<SharedTrail> shared;
  std::vector<GlobalTrail> global;
  std::vector<std::uint32_t> tables;
  for (const Trail& trail : trails) {
    const FoodNumbers numbers = number_food(trail);
    const std::uint32_t food_bytes = std::max(terrain_.tables_offset, SharedTrail::bytes_for(numbers.count));
    const std::size_t table_bytes = (tables.size() + SharedTrail::kEntries) * sizeof(std::uint32_t);
    if (trail.food.size() <= SharedTrail::kMostCells && food_bytes + table_bytes <= kSharedBytes) {
      shared.push_back(add_table(trail, numbers, tables));
      terrain_.tables_offset = food_bytes;
    } else {
      const std::uint32_t words = Larder::words_for(numbers.count);
      global.push_back({food_numbers_.emplace_back(device).assign(numbers.of_cell),
                        static_cast<std::uint32_t>(trail.width), static_cast<std::uint32_t>(trail.height),
                        static_cast<std::uint32_t>(trail.start), words, trail.steps});
      larder_size_ = std::max(larder_size_, Larder::size_for(words));
    }
  }
  for (SharedTrail& trail : shared) trail.table += terrain_.tables_offset;
  terrain_.shared_trails = shared_trails_.assign(shared);
  terrain_.shared_count = static_cast<int>(shared.size());
  terrain_.global_trails = global_trails_.assign(global);
  terrain_.global_count = static_cast<int>(global.size());
  terrain_.tables = reinterpret_cast<const Octet*>(tables_.assign(tables));
  terrain_.shared_bytes = terrain_.tables_offset + (tables.size() * sizeof(std::uint32_t));
}

void Walker::walk(WalkLaunch launch) {
  constexpr std::uint64_t kMostBlocks = 1U << 24U;
  const std::uint64_t octets = scratch_octets(launch.hidden);
  const std::uint64_t block_bytes = kBlockThreads * ((larder_size_ * sizeof(std::uint32_t)) + (octets * sizeof(Octet)));
  const std::uint64_t room = block_bytes == 0 ? kMostBlocks : std::max<std::uint64_t>(scratch_bytes_ / block_bytes, 1);
  // Every block takes the same number of turns, so that the last turn is not left to a few.
  const std::uint64_t tiles = divide_up<std::uint64_t>(launch.ants, kBlockThreads);
  launch.blocks = divide_up(tiles, divide_up(tiles, std::min(room, kMostBlocks)));

  const std::size_t threads = std::size_t{launch.blocks} * kBlockThreads;
  if (const std::size_t size = threads * larder_size_; size > larders_.capacity()) {
    device_->fill(larders_.reserve(size), 0, size * sizeof(std::uint32_t));
  }
  launch.larders = larders_.data();
  launch.scratch = wide_weights_.reserve(threads * octets);
  launch.terrain = terrain_;
  device_->launch(launch);
}

std::uint64_t Walker::scratch_for_ant(int food, int hidden) {
  return (Larder::size_for(Larder::words_for(food)) * sizeof(std::uint32_t)) + (scratch_octets(hidden) * sizeof(Octet));
}

}  // namespace evopulse::ant
