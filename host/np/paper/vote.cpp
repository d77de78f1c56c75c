#include "host/np/paper/vote.hpp"

#include <algorithm>

#include "kernels/exact_math.hpp"

namespace evopulse::np {
namespace {

constexpr int kVoteTrials = 50;
constexpr double kVoteStep = 0.2;
constexpr double kSafeMargin = 0.05;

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
    const std::size_t voted = voter / voters_per_class;
    for (std::size_t signal = 0; signal < signals_; ++signal) sums_[signal * classes + voted] += responses[signal];
  }
}

std::vector<std::uint32_t> Tally::elect(const VoteWeights& weights) const {
  std::vector<std::uint32_t> winners(signals_);
  for (std::size_t signal = 0; signal < signals_; ++signal) {
    std::uint32_t& winner = winners[signal];
    for (std::uint32_t voted = 1; voted < classes_; ++voted) {
      if (score(signal, voted, weights) > score(signal, winner, weights)) winner = voted;
    }
  }
  return winners;
}

// Margins count only up to kSafeMargin, so that the close calls decide.
Tally::Grade Tally::grade(std::span<const std::uint32_t> labels, const VoteWeights& weights) const {
  Grade grade;
  for (std::size_t signal = 0; signal < signals_; ++signal) {
    const double own = score(signal, labels[signal], weights);
    double rival = 0;
    for (std::size_t voted = 0; voted < classes_; ++voted) {
      rival = std::max(rival, voted == labels[signal] ? 0 : score(signal, voted, weights));
    }
    grade.correct += own > rival ? 1 : 0;
    grade.margin += std::min((own - rival) / (own + rival + 1), kSafeMargin);
  }
  return grade;
}

VoteWeights Tally::fit_weights(std::span<const std::uint32_t> labels, const VoteWeights& earlier,
                               Random& random) const {
  VoteWeights best(classes_, kTopVoteWeight);
  Grade best_grade = grade(labels, best);
  const auto consider = [&](const VoteWeights& weights) {
    const Grade graded = grade(labels, weights);
    if (graded <= best_grade) return;
    best = weights;
    best_grade = graded;
  };
  if (earlier.size() == classes_) consider(earlier);
  for (int trial = 0; trial < kVoteTrials; ++trial) consider(nudged(best, random));
  return best;
}

}  // namespace evopulse::np
