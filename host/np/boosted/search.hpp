// One round's evolution: many pools at once, each against the residuals of one class.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/np/operators.hpp>

#include "host/np/boosted/bank.hpp"
#include "kernels/matrix/matrix.hpp"

namespace evopulse::np::boosted {

struct Effort {
  std::size_t population = 0;
  int generations = 0;
};

// How programs are made, whatever the size of the orchestra.
struct Rules {
  Breeding breeding;  // without the parts that depend on a round's channels
  std::vector<Function> functions;
  int pulses = 0;
};

struct Round {
  const Bank& bank;
  const Signals& signals;
  const Matrix& residuals;  // [signal][class]; rows past `signals` are ignored
  std::span<const std::int32_t> pool_classes;
  std::size_t shelf = 0;  // how many of the bank's channels each pool draws from
  RandomKey key;
};

class Search {
 public:
  Search(const Backend& backend, Rules rules, Effort effort);

  // The best `kept` programs of each pool, pool after pool. A program's fitness is the sum of its taps' squared
  // explicit credit, in which taps that are alike count once.
  std::vector<Program> evolve(const Round& round, std::size_t kept);

 private:
  Breeding breeding_for(const Round& round, std::size_t pool) const;
  std::vector<TargetMoments> load_targets(const Round& round);
  void score(std::span<Pool> pools);

  Backend backend_;
  Rules rules_;
  Effort effort_;
  Evaluator evaluator_;
  Breeder breeder_;
};

}  // namespace evopulse::np::boosted
