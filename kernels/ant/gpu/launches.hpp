#pragma once

#include <cstddef>
#include <cstdint>

#include <evopulse/ant/evaluator.hpp>

#include "kernels/ant/breeding.hpp"
#include "kernels/portable.hpp"

// What the kernels are given. Every pointer leads to device memory.
namespace evopulse::ant {

inline constexpr int kBlockThreads = 128;

// A small trail is a table in shared memory, with an entry for each heading and cell. An entry's high bits are the
// pose after a move forward, heading first so that a turn is one add. Its low 16 bits say where, in shared memory, the
// block's first thread keeps a byte for the food ahead.
struct SharedTrail {
  std::uint32_t table = 0;  // the offset in shared memory
  std::uint32_t start = 0;  // a pose
  int food = 0;             // numbered from 1; byte 0 stands for no food
  int steps = 0;

  static constexpr std::size_t kMostCells = 1024;
  static constexpr std::size_t kEntries = 4 * kMostCells;
  static constexpr std::uint32_t kQuarterTurn = 1U << 30U;
  static constexpr int kIndexShift = 20;                // from a pose to its entry
  static constexpr int kOffsetShift = kIndexShift - 2;  // the same in bytes

  // Four bytes at a time go to each thread, so that a warp's reads fall in different banks.
  static EVOPULSE_HD constexpr std::uint32_t byte_of(int food) { return (food / 4 * 4 * kBlockThreads) + (food % 4); }
  static constexpr std::uint32_t bytes_for(int food) { return byte_of(round_up(food + 1, 4)); }
};

// Any other trail stays in global memory, where each thread also has a Larder.
struct GlobalTrail {
  const std::uint32_t* food = nullptr;  // FoodNumbers::of_cell
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t start = 0;
  std::uint32_t larder_words = 0;
  int steps = 0;
};

struct Terrain {
  const SharedTrail* shared_trails = nullptr;
  int shared_count = 0;
  const GlobalTrail* global_trails = nullptr;
  int global_count = 0;

  // Shared memory holds the threads' food, and then a copy of the tables.
  const Octet* tables = nullptr;
  std::uint32_t tables_offset = 0;
  std::uint32_t shared_bytes = 0;
};

// One island of a batch. The kernels keep the last three fields up to date.
struct IslandRecord {
  Lineage lineage;
  std::uint64_t first_ant = 0;
  std::uint64_t first_survivor = 0;
  int stop_at = 0;
  int last_generation = 0;  // it takes no part in later ones
  int best_score = 0;
  int best_generation = 0;
};

// A rank key is the island, then the score's shortfall, then the ant's index. One sort ranks every island.
struct RankKeys {
  int most_score = 0;
  int index_bits = 0;
  int score_bits = 0;

  EVOPULSE_HD std::uint64_t key(std::uint32_t island, int score, std::uint32_t index) const {
    return (std::uint64_t{island} << score_bits | static_cast<std::uint32_t>(most_score - score)) << index_bits | index;
  }
  EVOPULSE_HD int score(std::uint64_t key) const {
    return most_score - static_cast<int>(key >> index_bits & ((1U << score_bits) - 1));
  }
  EVOPULSE_HD std::uint32_t index(std::uint64_t key) const { return key & ((std::uint64_t{1} << index_bits) - 1); }
};

// One generation of every island.
struct Broods {
  IslandRecord* islands = nullptr;
  std::uint32_t count = 0;
  int generation = 0;
  const Octet* parents = nullptr;
  RankKeys ranks{};
  std::uint64_t* keys = nullptr;

  EVOPULSE_HD Brood brood(const IslandRecord& island, int hidden) const {
    return {island.lineage, hidden, generation, parents + (island.first_survivor * octet_count(hidden))};
  }
};

// Each thread walks an ant on every trail, and then the ant that is one grid further on.
struct WalkLaunch {
  int hidden = 0;
  std::uint64_t ants = 0;

  // Either the ants are given and get scores, or they are bred in registers and get rank keys.
  const Octet* rows = nullptr;
  std::int32_t* scores = nullptr;
  Broods broods{};

  Terrain terrain{};
  std::uint32_t blocks = 0;
  std::uint32_t* larders = nullptr;
  Octet* scratch = nullptr;  // for WideNetwork
};

// After the sort, breeds the survivors again to store them, counts the scores, and notes a new best ant.
struct KeepLaunch {
  int hidden = 0;
  Broods broods{};
  std::uint32_t most_survivors = 0;
  Octet* next_parents = nullptr;
  std::uint32_t* survivors = nullptr;
  std::uint32_t* at_least = nullptr;  // [island][score]: the ants with that score or more
  Octet* best = nullptr;              // [island]

  EVOPULSE_HD std::uint64_t threads_for_island() const {
    return (std::uint64_t{most_survivors} * octet_count(hidden)) + broods.ranks.most_score + 2;
  }
  EVOPULSE_HD std::uint64_t threads() const { return broods.count * threads_for_island(); }
};

inline constexpr std::uint64_t kNoFault = ~std::uint64_t{0};

// Rounds some of a user's ants into rows.
struct PackLaunch {
  DeviceAnts ants;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  Octet* rows = nullptr;
  std::uint64_t* first_fault = nullptr;  // the least place of a value that is no weight

  EVOPULSE_HD std::uint64_t threads() const { return count * octet_count(ants.hidden); }
};

}  // namespace evopulse::ant
