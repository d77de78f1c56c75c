#pragma once

#include <cstdint>

#include "kernels/ant/gpu/launches.hpp"

// What one thread of each of the two small kernels does. The host can run them, and the tests do.
namespace evopulse::ant {

// `keys` is sorted, best first.
EVOPULSE_HD std::uint32_t count_at_least(const std::uint64_t* keys, std::uint32_t count, RankKeys ranks, int score) {
  std::uint32_t low = 0;
  for (std::uint32_t high = count; low < high;) {
    const std::uint32_t middle = low + ((high - low) / 2);
    if (ranks.score(keys[middle]) >= score) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// An island has a thread for its best ant, one for each score, and one for each octet of each survivor.
EVOPULSE_HD void run_keep_thread(const KeepLaunch& launch, std::uint64_t thread) {
  const Broods& broods = launch.broods;
  const RankKeys ranks = broods.ranks;
  const std::uint64_t island = thread / launch.threads_for_island();
  std::uint64_t task = thread % launch.threads_for_island();
  IslandRecord& record = broods.islands[island];
  // A halt below sets `last_generation` to this very generation, so this reads the same before and after it.
  if (broods.generation > record.last_generation) return;

  const Brood brood = broods.brood(record, launch.hidden);
  const std::uint64_t* keys = broods.keys + record.first_ant;
  const int octets = octet_count(launch.hidden);

  if (task-- == 0) {
    const int score = ranks.score(keys[0]);
    if (score >= record.stop_at) record.last_generation = broods.generation;
    if (score <= record.best_score) return;
    record.best_score = score;
    record.best_generation = broods.generation;
    for (int index = 0; index < octets; ++index) {
      launch.best[(island * octets) + index] = brood.octet(ranks.index(keys[0]), index);
    }
    return;
  }
  const std::uint64_t scores = ranks.most_score + 1;
  if (task < scores) {
    launch.at_least[(island * scores) + task] = count_at_least(keys, brood.lineage.population, ranks, task);
    return;
  }
  task -= scores;
  const std::uint64_t rank = task / octets;
  if (rank >= brood.lineage.survivors) return;
  const std::uint32_t child = ranks.index(keys[rank]);
  launch.next_parents[(record.first_survivor * octets) + task] = brood.octet(child, task % octets);
  if (task % octets == 0) launch.survivors[record.first_survivor + rank] = child;
}

template <class Weight>
EVOPULSE_HD std::uint64_t pack_octet(const PackLaunch& launch, std::uint64_t thread) {
  const int size = weight_count(launch.ants.hidden);
  const int octets = octet_count(launch.ants.hidden);
  const std::uint64_t row = (launch.first + (thread / octets)) * size;
  const int first = static_cast<int>(thread % octets) * kOctet;
  std::uint64_t fault = kNoFault;
  Octet made{};
  for (int at = kOctet - 1; at >= 0; --at) {
    if (first + at >= size) continue;
    const Weight value = static_cast<const Weight*>(launch.ants.weights)[row + first + at];
    if (!is_weight(value)) fault = row + first + at;
    made.weights[at] = to_1024ths(value);
  }
  launch.rows[thread] = made;
  return fault;
}

// Returns the place of the first value in this thread's octet that is no weight, or kNoFault.
EVOPULSE_HD std::uint64_t run_pack_thread(const PackLaunch& launch, std::uint64_t thread) {
  if (launch.ants.type == WeightType::int16) return pack_octet<std::int16_t>(launch, thread);
  return launch.ants.type == WeightType::float32 ? pack_octet<float>(launch, thread)
                                                 : pack_octet<double>(launch, thread);
}

}  // namespace evopulse::ant
