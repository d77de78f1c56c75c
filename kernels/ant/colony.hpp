#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/study.hpp>

#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {

// The scores that occur in a generation, in rising order.
using Histogram = std::vector<ScoreCount>;

// The first ant that reached an island's best score.
struct Best {
  int score = -1;
  int generation = 0;
  Rows row;
};

// Ants, best first.
struct Ranked {
  Rows rows;
  std::vector<std::int32_t> scores;  // only for a user's selection, which reads them
};

// An island's last generation, from which its parents can be made again.
struct Snapshot {
  Rows stock;                            // the parents of that generation; with users' operators, the generation itself
  std::vector<std::uint32_t> survivors;  // best first
  std::vector<std::int32_t> scores;      // as in Ranked
};

// How an island joins a colony.
struct Settlement {
  Lineage lineage;
  int stop_at = 0;
  Best best{};
  Ranked parents{};  // none before the first generation
};

// Islands of one hidden size that evolve in step, on the host or on a GPU, with the same results.
class Colony {
 public:
  virtual ~Colony() = default;

  // The most generations that `advance` takes at once.
  virtual int queue_depth() const { return 1; }

  // Breeds, scores and ranks the listed islands, and returns a histogram for each generation of each. An island halts
  // at its `stop_at`, and one left out is never listed again.
  virtual std::vector<std::vector<Histogram>> advance(std::span<const std::size_t> islands, int generations) = 0;

  // These two need a generation to have passed.
  virtual Best best(std::size_t island) = 0;
  virtual Snapshot snapshot(std::size_t island) = 0;

  virtual Ranked best_parents(std::size_t island, std::size_t count) = 0;
  virtual void replace_worst_parents(std::size_t island, const Ranked& newcomers) = 0;
};

}  // namespace evopulse::ant
