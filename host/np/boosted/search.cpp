#include "host/np/boosted/search.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "host/np/boosted/section.hpp"

namespace evopulse::np::boosted {
namespace {

double fitness_of(const Program& program, std::span<const float> correlations) {
  const auto worth = [&](std::size_t node) { return correlations[node] * correlations[node]; };
  double sum = 0;
  for (std::size_t node = 0; node < program.nodes.size(); ++node) {
    if (!is_tapped(program.nodes[node])) continue;
    double counted = 0;
    for (std::size_t earlier = 0; earlier < node; ++earlier) {
      if (are_alike(program.nodes[node], program.nodes[earlier])) counted = std::max<double>(counted, worth(earlier));
    }
    sum += std::max(worth(node) - counted, 0.0);
  }
  return sum;
}

}  // namespace

Search::Search(const Backend& backend, Rules rules, Effort effort)
    : backend_(backend), rules_(std::move(rules)), effort_(effort), evaluator_(backend), breeder_(backend) {}

std::vector<Program> Search::evolve(const Round& round, std::size_t kept) {
  evaluator_.load_signals(0, round.signals, round.bank.channels());
  const std::vector<TargetMoments> targets = load_targets(round);
  std::vector<Breeding> breedings(round.pool_classes.size());
  std::vector<Pool> pools(breedings.size());
  std::vector<Pool*> all;
  for (std::size_t index = 0; index < pools.size(); ++index) {
    const std::int32_t own_class = round.pool_classes[index];
    breedings[index] = breeding_for(round, index);
    pools[index] = {.breeding = &breedings[index],
                    .key = round.key.split(index),
                    .programs = std::vector<Program>(effort_.population),
                    .fitness = std::vector<double>(effort_.population),
                    .credit_job = {.target = own_class, .pulses = rules_.pulses},
                    .credit_target = targets[own_class],
                    .correlations = std::vector<std::vector<float>>(effort_.population)};
    all.push_back(&pools[index]);
  }

  breeder_.populate(all);
  score(pools);
  for (int generation = 1; generation <= effort_.generations; ++generation) {
    breeder_.breed(all, generation, evaluator_);
    score(pools);
  }

  std::vector<Program> best;
  for (const Pool& pool : pools) {
    for (const std::uint32_t index : fittest(pool.fitness, kept))
      best.push_back(without_idle_nodes(pool.programs[index]));
  }
  return best;
}

Breeding Search::breeding_for(const Round& round, std::size_t pool) const {
  const Bank& bank = round.bank;
  const Shelf shelf{pool * bank.channels().size() / round.pool_classes.size(), round.shelf};
  Breeding breeding = rules_.breeding;
  breeding.channels = bank.channels().size();
  breeding.draw_node = [&bank, shelf](Random& random) { return bank.draw_node(shelf, random); };
  // A vacant place earns nothing, so each is filled. Deleting the worst node thus replaces it.
  breeding.finish = [&bank, shelf, size = breeding.max_nodes](Program& child, Random& random) {
    jitter(child, random);
    while (std::ssize(child.nodes) < size) child.nodes.push_back(bank.draw_reader(shelf, random));
  };
  return breeding;
}

std::vector<TargetMoments> Search::load_targets(const Round& round) {
  std::vector<TargetMoments> targets(round.residuals.columns());
  for (const std::int32_t own_class : std::set(round.pool_classes.begin(), round.pool_classes.end())) {
    std::vector<double> residuals(round.signals.size());
    for (std::size_t signal = 0; signal < residuals.size(); ++signal)
      residuals[signal] = round.residuals(signal, own_class);
    targets[own_class] = evaluator_.load_target(own_class, credit_targets(residuals));
  }
  return targets;
}

void Search::score(std::span<Pool> pools) {
  std::vector<Job> jobs;
  for (Pool& pool : pools) {
    for (const Program& program : pool.programs) jobs.emplace_back(pool.credit_job).program = &program;
  }
  const Scores& scores = evaluator_.score(jobs, {.node_moments = true});
  backend_.parallel_for(jobs.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t job = begin; job < end; ++job) {
      Pool& pool = pools[job / effort_.population];
      std::vector<float>& correlations = pool.correlations[job % effort_.population];
      correlations.clear();
      for (const Moments& node : scores.node_moments_of(job))
        correlations.push_back(correlation(node, pool.credit_target));
      pool.fitness[job % effort_.population] = fitness_of(*jobs[job].program, correlations);
    }
  });
}

}  // namespace evopulse::np::boosted
