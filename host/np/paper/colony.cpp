#include "host/np/paper/colony.hpp"

#include "host/np/evolution/credit_sample.hpp"
#include "host/np/evolution/pools.hpp"
#include "host/np/train/settings.hpp"

namespace evopulse::np {
namespace {

// The squared error, with a response of 256 as 1. The part of it that is scatter among the signals of one side counts
// extra: the vote's weights can make up for a response that is too weak, but not for one that is noisy.
double error_of(const Moments& response, const TargetMoments& target, double noise_penalty) {
  const double mean = static_cast<double>(response.wr) / static_cast<double>(target.w);
  const double variance = static_cast<double>(response.wrr) / static_cast<double>(target.w) - mean * mean;
  const double scatter = variance * (1 - fit_line(response, target).r_squared);
  return (mean_squared_error(response, target) + noise_penalty * scatter) / (double{kFullResponse} * kFullResponse);
}

}  // namespace

Colony::Colony(const Settings& settings, const Arena& arena, const Island& island, const Backend& backend)
    : settings_(settings),
      arena_(arena),
      backend_(backend),
      key_(RandomKey{island.seed}.split(island.index)),
      breeding_(paper_breeding(settings, arena.training.channels)) {
  const std::size_t classes = arena.fitness.size();
  for (std::size_t own = 0; own < classes; ++own) {
    const std::size_t size = (*settings.population + classes - 1 - own) / classes;
    const Exam& credit = arena.credit[own];
    pools_.push_back({&breeding_, key_.split(own), std::vector<Program>(size), std::vector<double>(size),
                      credit.job(nullptr, credit_pulses(*settings.pulses)), credit.moments});
  }
  if (island.state.empty()) return;
  ByteReader reader(island.state);
  get_pools(reader, pools_);
  latest_.weights = reader.get_all<VoteWeights>();
  best_ = get_orchestra(reader, arena);
}

void Colony::save(ByteWriter& writer) const {
  put_pools(writer, pools_);
  writer.put_all(latest_.weights);
  put_orchestra(writer, best_);
}

Bytes Colony::emigrants() const { return pack_emigrants(pools_, settings_.migrants); }

void Colony::list_pools(std::vector<Job>& jobs) {
  first_job_ = jobs.size();
  for (std::size_t own = 0; own < pools_.size(); ++own) {
    for (const Program& program : pools_[own].programs) {
      jobs.push_back(arena_.fitness[own].job(&program, *settings_.pulses));
    }
  }
}

void Colony::rank_pools(const Scores& scores, std::uint32_t generation) {
  latest_ = {.weights = latest_.weights, .generation = generation};
  const Moments* moments = &scores.moments[first_job_];
  for (std::size_t own = 0; own < pools_.size(); ++own) {
    Pool& pool = pools_[own];
    backend_.parallel_for(pool.fitness.size(), 512, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        pool.fitness[index] = -error_of(moments[index], arena_.fitness[own].moments, *settings_.noise_penalty);
      }
    });
    moments += pool.fitness.size();
    for (const std::uint32_t voter : fittest(pool.fitness, *settings_.programs_per_class)) {
      latest_.voters.push_back(pruned(pool.programs[voter]));
      latest_.error -= pool.fitness[voter];
    }
  }
  latest_.error /= static_cast<double>(latest_.voters.size());
}

void Colony::list_voters(std::vector<Job>& jobs) {
  first_job_ = jobs.size();
  const auto list_on = [&](int set) {
    for (const Program& voter : latest_.voters) jobs.push_back({&voter, set, 0, *settings_.pulses});
  };
  list_on(arena_.fitness.front().set);
  if (arena_.problem.test) list_on(arena_.test_set);
}

void Colony::hold_vote(const Scores& scores, std::uint32_t generation) {
  const Problem& problem = arena_.problem;
  const Tally training(scores, first_job_, pools_.size(), *settings_.programs_per_class);
  Random random(key_, generation);
  latest_.weights = training.fit_weights(problem.training->labels, latest_.weights, random);
  latest_.train_verdicts = training.elect(latest_.weights);
  latest_.train_accuracy = confusion_of(arena_, *problem.training, latest_.train_verdicts).accuracy();
  if (problem.test) {
    const Tally test(scores, first_job_ + latest_.voters.size(), pools_.size(), *settings_.programs_per_class);
    latest_.test_verdicts = test.elect(latest_.weights);
    latest_.test_accuracy = confusion_of(arena_, *problem.test, latest_.test_verdicts).accuracy();
  }
  if (latest_.merit() > best_.merit()) best_ = latest_;
}

}  // namespace evopulse::np
