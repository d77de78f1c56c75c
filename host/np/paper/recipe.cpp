#include "host/np/paper/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "host/np/evolution/credit_sample.hpp"
#include "host/np/evolution/pools.hpp"
#include "host/np/paper/orchestra.hpp"
#include "host/np/train/settings.hpp"

namespace evopulse::np {
namespace {

constexpr std::array kPaperColumns{"generation", "train_accuracy", "test_accuracy", "nodes", "error"};
constexpr std::size_t kAccuracyColumn = 1;
constexpr std::size_t kErrorColumn = 4;

// One island of one run.
struct Colony {
  const Settings& settings;
  const Arena& arena;
  RandomKey key;
  Breeding breeding;
  std::vector<Pool> pools{};  // one for each class
  Orchestra best{};
  Orchestra challenger{};  // this generation's
  bool improved = false;
  std::size_t first_job = 0;  // in the call that is being scored

  int pulses() const { return *settings.pulses; }
  std::size_t voters_per_class() const { return *settings.programs_per_class; }
  Tally tally(const Scores& scores) const { return {scores, first_job, pools.size(), voters_per_class()}; }
};

void found_pools(Colony& colony) {
  const std::size_t classes = colony.arena.fitness.size();
  for (std::size_t own = 0; own < classes; ++own) {
    const std::size_t size = (*colony.settings.population + classes - 1 - own) / classes;
    const Exam& credit = colony.arena.credit[own];
    colony.pools.push_back({&colony.breeding, colony.key.split(own), std::vector<Program>(size),
                            std::vector<double>(size), credit.job(nullptr, credit_pulses(colony.pulses())),
                            credit.moments});
  }
}

void list_pools(const Colony& colony, std::vector<Job>& jobs) {
  for (std::size_t own = 0; own < colony.pools.size(); ++own) {
    for (const Program& program : colony.pools[own].programs) {
      jobs.push_back(colony.arena.fitness[own].job(&program, colony.pulses()));
    }
  }
}

// Fitness is minus the class-balanced squared error. The fittest of each pool become the challenger's voters.
void rank_pools(Colony& colony, const Scores& scores) {
  constexpr double kWorstError = double{kFullResponse} * kFullResponse;
  Orchestra& challenger = colony.challenger = {};
  const Moments* moments = &scores.moments[colony.first_job];
  for (std::size_t own = 0; own < colony.pools.size(); ++own) {
    Pool& pool = colony.pools[own];
    for (double& fitness : pool.fitness) {
      fitness = -mean_squared_error(*moments++, colony.arena.fitness[own].moments) / kWorstError;
    }
    for (const std::uint32_t voter : fittest(pool.fitness, colony.voters_per_class())) {
      challenger.voters.push_back(pruned(pool.programs[voter]));
      challenger.error -= pool.fitness[voter];
    }
  }
  challenger.error /= static_cast<double>(challenger.voters.size());
}

void list_voters(const Orchestra& orchestra, int set, int pulses, std::vector<Job>& jobs) {
  for (const Program& voter : orchestra.voters) jobs.push_back({.program = &voter, .set = set, .pulses = pulses});
}

void hold_vote(Colony& colony, const Scores& scores, std::uint32_t generation) {
  const Dataset& training = *colony.arena.problem.training;
  const Tally tally = colony.tally(scores);
  Random random(colony.key, generation);
  Orchestra& challenger = colony.challenger;
  challenger.weights = tally.fit_weights(training.labels, random);
  challenger.train_verdicts = tally.elect(challenger.weights);
  challenger.train_accuracy = confusion_of(colony.arena, training, challenger.train_verdicts).accuracy();
  colony.improved = challenger.merit() > colony.best.merit();
  if (colony.improved) std::swap(colony.best, challenger);
}

bool awaits_test(const Colony& colony) { return colony.improved && colony.arena.problem.test; }

void test_best(Colony& colony, const Scores& scores) {
  Orchestra& best = colony.best;
  best.test_verdicts = colony.tally(scores).elect(best.weights);
  best.test_accuracy = confusion_of(colony.arena, *colony.arena.problem.test, best.test_verdicts).accuracy();
}

class PaperBatch final : public Batch {
 public:
  PaperBatch(const Problem& problem, std::span<const Settings> points, const std::vector<Island>& islands,
             int steps_done, const Backend& backend)
      : backend_(backend), evaluator_(backend), breeder_(backend), generation_(steps_done) {
    std::vector<std::uint64_t> seeds(islands.size());
    std::ranges::transform(islands, seeds.begin(), &Island::seed);
    std::ranges::sort(seeds);
    seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
    arenas_ = load_arenas(problem, seeds, backend, evaluator_);
    for (const Island& island : islands) {
      const Arena& arena = arenas_[problem.training ? 0 : std::ranges::lower_bound(seeds, island.seed) - seeds.begin()];
      add_colony(points[island.point], arena, island);
    }
  }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int /*steps*/) override {
    breed(islands);
    score(islands, {.moments = true}, list_pools, rank_pools);
    score(
        islands, {.responses = true},
        [](const Colony& colony, std::vector<Job>& jobs) {
          list_voters(colony.challenger, colony.arena.fitness.front().set, colony.pulses(), jobs);
        },
        [&](Colony& colony, const Scores& scores) { hold_vote(colony, scores, generation_); });
    score(
        islands, {.responses = true},
        [](const Colony& colony, std::vector<Job>& jobs) {
          if (awaits_test(colony)) list_voters(colony.best, colony.arena.test_set, colony.pulses(), jobs);
        },
        [](Colony& colony, const Scores& scores) {
          if (awaits_test(colony)) test_best(colony, scores);
        });

    std::vector<std::vector<Generation>> rows;
    rows.reserve(islands.size());
    for (const std::size_t island : islands) rows.push_back({row_of(colonies_[island].best)});
    ++generation_;
    return rows;
  }

  Champion champion(std::size_t island) override {
    const Colony& colony = colonies_[island];
    return champion_of(colony.best, colony.arena, colony.pulses(), backend_);
  }

  Bytes save(std::size_t island) override {
    ByteWriter writer;
    put_pools(writer, colonies_[island].pools);
    put_orchestra(writer, colonies_[island].best);
    return writer.take();
  }

  bool is_thread_safe() const override { return true; }

  Bytes emigrants(std::size_t island) override {
    return pack_emigrants(colonies_[island].pools, colonies_[island].settings.migrants);
  }

  void immigrate(std::size_t island, const Bytes& migrants) override {
    admit_migrants(colonies_[island].pools, migrants);
  }

 private:
  void add_colony(const Settings& settings, const Arena& arena, const Island& island) {
    colonies_.push_back({settings, arena, RandomKey{island.seed}.split(island.index),
                         paper_breeding(settings, arena.training.channels)});
    Colony& colony = colonies_.back();
    found_pools(colony);
    if (island.state.empty()) return;
    ByteReader reader(island.state);
    get_pools(reader, colony.pools);
    colony.best = get_orchestra(reader, arena);
  }

  void breed(std::span<const std::size_t> islands) {
    std::vector<Pool*> pools;
    for (const std::size_t island : islands) {
      for (Pool& pool : colonies_[island].pools) pools.push_back(&pool);
    }
    if (generation_ == 0) return breeder_.populate(pools);
    breeder_.breed(pools, generation_, evaluator_);
  }

  // One call to the evaluator for all the islands: each lists its jobs, and then reads its results.
  template <class List, class Read>
  void score(std::span<const std::size_t> islands, const Wanted& wanted, List list, Read read) {
    jobs_.clear();
    for (const std::size_t island : islands) {
      colonies_[island].first_job = jobs_.size();
      list(colonies_[island], jobs_);
    }
    if (jobs_.empty()) return;
    const Scores& scores = evaluator_.score(jobs_, wanted);
    backend_.parallel_for(islands.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t listed = begin; listed < end; ++listed) read(colonies_[islands[listed]], scores);
    });
  }

  Generation row_of(const Orchestra& best) const {
    return {{static_cast<double>(generation_), best.train_accuracy, best.test_accuracy,
             static_cast<double>(best.nodes()), best.error}};
  }

  Backend backend_;
  Evaluator evaluator_;
  Breeder breeder_;
  std::uint32_t generation_;
  std::vector<Arena> arenas_;
  std::deque<Colony> colonies_;  // pools point into their colony
  std::vector<Job> jobs_;
};

int classes_of(const Problem& problem) {
  return problem.training ? static_cast<int>(problem.training->classes.size()) : 3;
}

void complete_paper(Settings& settings, const Problem& problem) {
  const int classes = classes_of(problem);
  take_paper_defaults(settings, classes);
  const int most = std::min(*settings.population, static_cast<int>(kMaxReadoutTaps)) / classes;
  settings.programs_per_class = settings.programs_per_class.value_or(std::min(3, most));
  if (*settings.programs_per_class > most) {
    throw InputError(fmt::format("programs_per_class can be at most {} with {} classes and a population of {}", most,
                                 classes, *settings.population));
  }
}

Plan plan_paper(const Settings& settings, const Problem& problem, const Backend& backend) {
  Plan plan = pool_plan(settings, kPaperColumns);
  const std::uint64_t signals =
      problem.training ? std::max(problem.training->size(), problem.test ? problem.test->size() : 0) : 900;
  const std::uint64_t responses = signals * classes_of(problem) * *settings.programs_per_class * sizeof(std::int32_t);
  // Runs on one file share its arena; a manufactured one is the run's own.
  if (problem.training) backend.require_memory(arena_memory(problem), "the signals");
  const Memory own_arena = problem.training ? Memory() : arena_memory(problem);
  plan.memory.host += own_arena.host + responses;
  plan.memory.device += own_arena.device + responses;
  return plan;
}

std::unique_ptr<Batch> start_paper(const Problem& problem, std::span<const Settings> points,
                                   std::vector<Island> islands,  // NOLINT(performance-unnecessary-value-param)
                                   int steps_done, const Backend& backend) {
  return std::make_unique<PaperBatch>(problem, points, islands, steps_done, backend);
}

}  // namespace

const Recipe kPaperRecipe{"paper", complete_paper, plan_paper, start_paper};

Generation leading_island(std::span<const Generation> islands) {
  return *std::ranges::max_element(islands, {}, [](const Generation& row) {
    return std::pair(row.values[kAccuracyColumn], -row.values[kErrorColumn]);
  });
}

}  // namespace evopulse::np
