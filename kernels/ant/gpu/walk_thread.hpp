#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/ant/food.hpp"
#include "kernels/ant/gpu/launches.hpp"
#include "kernels/ant/gpu/packed_network.hpp"
#include "kernels/ant/gpu/wide_network.hpp"

// What one thread of the walk kernel does. The host can run all of it, and the tests do.
namespace evopulse::ant {

struct WalkThread {
  std::uint32_t block;
  std::uint32_t thread;  // within the block
  std::uint8_t* shared;

  EVOPULSE_HD std::size_t in_grid() const { return (std::size_t{block} * kBlockThreads) + thread; }
};

// The block's threads must all do this before any of them walks.
EVOPULSE_HD void load_tables(const Terrain& terrain, const WalkThread& self) {
  auto* copy = reinterpret_cast<Octet*>(self.shared + terrain.tables_offset);
  const std::uint32_t count = (terrain.shared_bytes - terrain.tables_offset) / sizeof(Octet);
  for (std::uint32_t at = self.thread; at < count; at += kBlockThreads) copy[at] = terrain.tables[at];
}

template <class Network>
EVOPULSE_HD int walk_shared(Network& network, const SharedTrail trail, const WalkThread& self) {
  constexpr std::uint32_t kFourFoods = 0x01010101;
  const std::uint32_t mine = self.thread * 4;
  const auto four_from = [&](int food) -> std::uint32_t& {
    return *reinterpret_cast<std::uint32_t*>(self.shared + SharedTrail::byte_of(food) + mine);
  };
  for (int food = 0; food <= trail.food; food += 4) four_from(food) = food == 0 ? kFourFoods - 1 : kFourFoods;

  const std::uint8_t* table = self.shared + trail.table;
  std::uint32_t pose = trail.start;
  network.reset();
#ifdef __CUDA_ARCH__
#pragma unroll(Network::kStepsUnrolled)
#endif
  for (int step = 0; step < trail.steps; ++step) {
    const std::uint32_t ahead = *reinterpret_cast<const std::uint32_t*>(table + (pose >> SharedTrail::kOffsetShift));
    std::uint8_t& food = self.shared[(ahead & 0xffffU) | mine];
    const Decision decision = network.step(food);
    pose ^= decision.side;  // a right turn is a half turn and then a left turn
    if (decision.turns) pose -= SharedTrail::kQuarterTurn;
    if (decision.forward) {
      pose = ahead;
      food = 0;
    }
  }

  int eaten = -1;  // byte 0 was never food
  for (int food = 0; food <= trail.food; food += 4) eaten += 4 - static_cast<int>(four_from(food) * kFourFoods >> 24U);
  return eaten;
}

// Takes -1 to size - 1, and size to 0.
EVOPULSE_HD std::uint32_t wrapped(std::uint32_t place, std::uint32_t size) {
  const std::uint32_t raised = std::min(place, place + size);
  return std::min(raised, raised - size);
}

template <class Network>
EVOPULSE_HD int walk_global(Network& network, const GlobalTrail trail, Larder larder) {
  std::uint32_t x = trail.start % trail.width;
  std::uint32_t y = trail.start / trail.width;
  int east = 1;
  int south = 0;
  int eaten = 0;
  network.reset();
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int step = 0; step < trail.steps; ++step) {
    const std::uint32_t ahead_x = wrapped(x + east, trail.width);
    const std::uint32_t ahead_y = wrapped(y + south, trail.height);
    const std::uint32_t food = trail.food[(ahead_y * trail.width) + ahead_x];
    const bool food_ahead = Larder::has(larder.word_of(food), food);
    const Decision decision = network.step(food_ahead);
    if (decision.turns) {
      const int clockwise = decision.side != 0 ? 1 : -1;
      const int was_east = east;
      east = -south * clockwise;
      south = was_east * clockwise;
    }
    x = decision.forward ? ahead_x : x;
    y = decision.forward ? ahead_y : y;
    if (decision.forward && food_ahead) {
      larder.eat(food);
      ++eaten;
    }
  }
  larder.clear();
  return eaten;
}

template <class Network>
EVOPULSE_HD int walk_ant(const WalkLaunch& launch, const WalkThread& self, const Genes& genes) {
  Network network(genes, launch.scratch + (self.in_grid() * scratch_octets(launch.hidden)));
  const Terrain& terrain = launch.terrain;
  int score = 0;
  for (int at = 0; at < terrain.shared_count; ++at) score += walk_shared(network, terrain.shared_trails[at], self);
  for (int at = 0; at < terrain.global_count; ++at) {
    const GlobalTrail trail = terrain.global_trails[at];
    const std::uint32_t threads = launch.blocks * kBlockThreads;
    score += walk_global(network, trail, Larder(launch.larders + self.in_grid(), threads, trail.larder_words));
  }
  return score;
}

EVOPULSE_HD std::uint32_t island_of(const Broods& broods, std::uint64_t ant) {
  std::uint32_t low = 0;
  for (std::uint32_t high = broods.count; high - low > 1;) {
    const std::uint32_t middle = low + ((high - low) / 2);
    (broods.islands[middle].first_ant <= ant ? low : high) = middle;
  }
  return low;
}

template <class Network>
EVOPULSE_HD void run_walk_thread(const WalkLaunch& launch, const WalkThread& self) {
  const Broods& broods = launch.broods;
  const bool is_given = launch.rows != nullptr;
  const int hidden = Network::hidden_size(launch.hidden);
  for (std::uint64_t ant = self.in_grid(); ant < launch.ants; ant += std::uint64_t{launch.blocks} * kBlockThreads) {
    const std::uint32_t island = is_given ? 0 : island_of(broods, ant);
    const IslandRecord record = is_given ? IslandRecord() : broods.islands[island];
    const auto child = static_cast<std::uint32_t>(ant - record.first_ant);
    int score = 0;  // an island that has halted still fills its part of the keys
    if (is_given || broods.generation <= record.last_generation) {
      const Brood brood = broods.brood(record, hidden);
      const Octet* row = is_given ? launch.rows + (ant * octet_count(hidden)) : brood.parent_row(child);
      score = walk_ant<Network>(launch, self, {row, !is_given, brood, child});
    }
    if (is_given) {
      launch.scores[ant] = score;
    } else {
      broods.keys[ant] = broods.ranks.key(island, score, child);
    }
  }
}

// Calls `use(std::type_identity<Network>())` with the network that serves this many hidden units.
template <int kHidden = 0, class Use>
void with_network(int hidden, const Use& use) {
  if constexpr (kHidden <= kMostPackedHidden) {
    hidden == kHidden ? use(std::type_identity<PackedNetwork<kHidden>>()) : with_network<kHidden + 1>(hidden, use);
  } else if (wide_octets(hidden) == wide_octets(kHidden)) {
    use(std::type_identity<WideNetwork<wide_octets(kHidden)>>());
  } else {
    use(std::type_identity<WideNetwork<wide_octets(kMostHidden)>>());
  }
}

}  // namespace evopulse::ant
