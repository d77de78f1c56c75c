// The vote: a signal goes to the class whose voters, times the class's weight, respond most.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/random.hpp>

namespace evopulse::np {

using VoteWeights = std::vector<std::int16_t>;  // one for each class; whole, so that a Model holds them exactly
inline constexpr std::int16_t kTopVoteWeight = 1 << 14;

// For each class, the sum of its voters' responses to each signal.
class Tally {
 public:
  // The voters are consecutive jobs from `first_job` on, class after class.
  Tally(const Scores& scores, std::size_t first_job, std::size_t classes, std::size_t voters_per_class);

  // A tie goes to the lower class.
  std::vector<std::uint32_t> elect(const VoteWeights& weights) const;

  // Hill-climbs on accuracy and then on margin, from equal weights or from `earlier` ones, whichever do better.
  VoteWeights fit_weights(std::span<const std::uint32_t> labels, const VoteWeights& earlier, Random& random) const;

 private:
  struct Grade {
    std::size_t correct = 0;
    double margin = 0;

    auto operator<=>(const Grade&) const = default;
  };

  double score(std::size_t signal, std::size_t voted, const VoteWeights& weights) const {
    return sums_[signal * classes_ + voted] * weights[voted];
  }
  Grade grade(std::span<const std::uint32_t> labels, const VoteWeights& weights) const;

  std::size_t classes_;
  std::size_t signals_;
  std::vector<double> sums_;  // [signal][class]; whole numbers, and their products with weights are exact
};

}  // namespace evopulse::np
