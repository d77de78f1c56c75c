#include "kernels/ant/food.hpp"

#include <bit>
#include <cstdlib>
#include <functional>

namespace evopulse::ant {
namespace {

using Segments = std::array<std::vector<std::uint16_t>, FoodHash::kSegments>;

int wrapped_distance(int from, int to, int size) { return std::min(std::abs(to - from), size - std::abs(to - from)); }

bool fits(std::span<const std::uint16_t> cells, int offset, const FoodHash& hash) {
  return std::ranges::all_of(cells, [&](int cell) {
    const int slot = (cell + offset) % FoodHash::kSlots;
    return slot < hash.slots && (hash.taken[slot / FoodHash::kSlotsPerWord] >> slot % FoodHash::kSlotsPerWord & 1) == 0;
  });
}

// First fit, which wastes little when the fullest segments go first.
bool place_segments(const Segments& fullest_first, FoodHash& hash) {
  hash.taken = {};
  for (const auto& cells : fullest_first) {
    if (cells.empty()) break;
    int first_slot = 0;
    const auto offset = [&] { return (first_slot - cells[0]) & (FoodHash::kSlots - 1); };
    while (first_slot < hash.slots && !fits(cells, offset(), hash)) ++first_slot;
    if (first_slot == hash.slots) return false;
    const int segment = cells[0] >> hash.shift;
    hash.offsets.set(segment, offset());
    for (const int cell : cells) {
      const int slot = (cell + offset()) % FoodHash::kSlots;
      hash.owners.set(slot, segment);
      hash.taken[slot / FoodHash::kSlotsPerWord] |= 1U << slot % FoodHash::kSlotsPerWord;
    }
  }
  return true;
}

}  // namespace

FoodNumbers number_food(const Trail& trail) {
  FoodNumbers numbers{std::vector<std::uint32_t>(trail.food.size())};
  for (int cell = 0; cell < trail.width * trail.height; ++cell) {
    if (trail.food[cell] == 0) continue;
    const int distance = wrapped_distance(trail.start % trail.width, cell % trail.width, trail.width) +
                         wrapped_distance(trail.start / trail.width, cell / trail.width, trail.height);
    if (distance <= trail.steps) numbers.of_cell[cell] = ++numbers.count;
  }
  return numbers;
}

std::optional<FoodHash> hash_food(const FoodNumbers& numbers) {
  const std::size_t cells = numbers.of_cell.size();
  // The cells of a longer segment would share slots.
  if (cells > FoodHash::kSegments * FoodHash::kSlots || numbers.count > FoodHash::kSlots) return std::nullopt;
  FoodHash hash{.shift = static_cast<int>(std::bit_width((cells - 1) / FoodHash::kSegments))};
  Segments segments;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    if (numbers.of_cell[cell] != 0) segments[cell >> hash.shift].push_back(cell);
  }
  std::ranges::sort(segments, std::greater(), [](const auto& segment) { return segment.size(); });
  const int fewest = round_up(static_cast<int>(numbers.count), FoodHash::kSlotsPerWord);
  for (hash.slots = fewest; hash.slots <= FoodHash::kSlots; hash.slots += FoodHash::kSlotsPerWord) {
    if (place_segments(segments, hash)) return hash;
  }
  return std::nullopt;
}

}  // namespace evopulse::ant
