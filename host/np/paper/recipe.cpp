#include "host/np/paper/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "host/np/evolution/pools.hpp"
#include "host/np/paper/colony.hpp"
#include "host/np/train/settings.hpp"

namespace evopulse::np {
namespace {

constexpr std::array kPaperColumns{"generation", "train_accuracy", "test_accuracy", "nodes", "error"};
constexpr std::size_t kAccuracyColumn = 1;
constexpr std::size_t kErrorColumn = 4;

Generation row_of(const Orchestra& orchestra) {
  return {{static_cast<double>(orchestra.generation), orchestra.train_accuracy, orchestra.test_accuracy,
           static_cast<double>(orchestra.nodes()), orchestra.error}};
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
      colonies_.emplace_back(points[island.point], arena, island, backend_);
    }
  }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int /*steps*/) override {
    breed(islands);
    score(islands, {.moments = true}, &Colony::list_pools, &Colony::rank_pools);
    score(islands, {.responses = true}, &Colony::list_voters, &Colony::hold_vote);
    std::vector<std::vector<Generation>> rows;
    rows.reserve(islands.size());
    for (const std::size_t island : islands) rows.push_back({row_of(colonies_[island].latest())});
    ++generation_;
    return rows;
  }

  Champion champion(std::size_t island) override { return colonies_[island].champion(); }
  void save(std::size_t island, ByteWriter& writer) override { colonies_[island].save(writer); }
  bool is_thread_safe() const override { return true; }
  Bytes emigrants(std::size_t island) override { return colonies_[island].emigrants(); }

  void immigrate(std::size_t island, const Bytes& migrants) override {
    admit_migrants(colonies_[island].pools(), migrants);
  }

 private:
  void breed(std::span<const std::size_t> islands) {
    std::vector<Pool*> pools;
    for (const std::size_t island : islands) {
      for (Pool& pool : colonies_[island].pools()) pools.push_back(&pool);
    }
    if (generation_ == 0) return breeder_.populate(pools);
    breeder_.breed(pools, generation_, evaluator_);
  }

  // One call to the evaluator for all the islands: each lists its jobs, and then reads its results.
  void score(std::span<const std::size_t> islands, const Wanted& wanted, void (Colony::*list)(std::vector<Job>&),
             void (Colony::*read)(const Scores&, std::uint32_t)) {
    jobs_.clear();
    for (const std::size_t island : islands) (colonies_[island].*list)(jobs_);
    const Scores& scores = evaluator_.score(jobs_, wanted);
    backend_.parallel_for(islands.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (const std::size_t island : islands.subspan(begin, end - begin)) {
        (colonies_[island].*read)(scores, generation_);
      }
    });
  }

  Backend backend_;
  Evaluator evaluator_;
  Breeder breeder_;
  std::uint32_t generation_;
  std::vector<Arena> arenas_;
  std::deque<Colony> colonies_;  // they cannot move
  std::vector<Job> jobs_;
};

int classes_of(const Problem& problem) {
  return problem.training ? static_cast<int>(problem.training->classes.size()) : 3;
}

void complete_paper(Settings& settings, const Problem& problem) {
  const int classes = classes_of(problem);
  take_paper_defaults(settings, classes);
  settings.noise_penalty = settings.noise_penalty.value_or(5);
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
      problem.training ? problem.training->size() + (problem.test ? problem.test->size() : 0) : kManufacturedSignals;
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
