#include "host/np/paper/vote.hpp"

#include <algorithm>

#include "kernels/exact_math.hpp"

namespace evopulse::np {
namespace {

constexpr int kVoteTrials = 50;
constexpr double kVoteStep = 0.2;

VoteWeights nudged(const VoteWeights& weights, Random& random) {
  std::vector<double> moved(weights.begin(), weights.end());
  for (double& weight : moved) weight *= exact_exp(kVoteStep * random.normal());
  const double scale = kTopVoteWeight / std::ranges::max(moved);
  VoteWeights whole(moved.size());
  std::ranges::transform(moved, whole.begin(),
                         [&](double weight) { return static_cast<std::int16_t>(std::max(1.0, weight * scale)); });
  return whole;
}

}  // namespace

Tally::Tally(const Scores& scores, std::size_t first_job, std::size_t classes, std::size_t voters_per_class)
    : classes_(classes), signals_(scores.responses_of(first_job).size()), sums_(classes * signals_) {
  for (std::size_t voter = 0; voter < classes * voters_per_class; ++voter) {
    const auto responses = scores.responses_of(first_job + voter);
    double* sums = &sums_[voter / voters_per_class * signals_];
    for (std::size_t signal = 0; signal < signals_; ++signal) sums[signal] += responses[signal];
  }
}

std::uint32_t Tally::winner(std::size_t signal, const VoteWeights& weights) const {
  std::uint32_t leader = 0;
  double lead = -1;
  for (std::uint32_t voted = 0; voted < classes_; ++voted) {
    const double score = of(voted)[signal] * weights[voted];
    leader = score > lead ? voted : leader;
    lead = std::max(lead, score);
  }
  return leader;
}

std::vector<std::uint32_t> Tally::elect(const VoteWeights& weights) const {
  std::vector<std::uint32_t> winners(signals_);
  for (std::size_t signal = 0; signal < signals_; ++signal) winners[signal] = winner(signal, weights);
  return winners;
}

VoteWeights Tally::fit_weights(std::span<const std::uint32_t> labels, Random& random) const {
  const auto count_correct = [&](const VoteWeights& weights) {
    std::size_t correct = 0;
    for (std::size_t signal = 0; signal < signals_; ++signal) correct += winner(signal, weights) == labels[signal];
    return correct;
  };
  VoteWeights best(classes_, kTopVoteWeight);
  std::size_t most = count_correct(best);
  for (int trial = 0; trial < kVoteTrials && most < signals_; ++trial) {
    VoteWeights weights = nudged(best, random);
    const std::size_t correct = count_correct(weights);
    if (correct > most) best = std::move(weights);
    most = std::max(most, correct);
  }
  return best;
}

}  // namespace evopulse::np
