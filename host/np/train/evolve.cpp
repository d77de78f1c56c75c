// Evolution under the user's own fitness: one pool for each island.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>

#include <evopulse/report.hpp>

#include "host/np/evolution/credit_sample.hpp"
#include "host/np/evolution/pools.hpp"
#include "host/np/train/settings.hpp"

namespace evopulse::np {
namespace {

constexpr int kTaskSet = 0;
constexpr int kTaskSampleSet = 1;
constexpr double kWorstFitness = std::numeric_limits<double>::lowest();
constexpr std::array kTaskColumns{"generation", "best_fitness", "mean_fitness", "nodes"};
constexpr std::size_t kBestColumn = 1;
constexpr std::size_t kMeanColumn = 2;

// Credit is measured on a sample that spans the targets.
TargetMoments load_task_sample(const Task& task, Evaluator& evaluator) {
  const std::vector<std::int32_t> targets = credit_targets(task.targets);
  const std::vector<std::size_t> sample = evenly_spaced(in_order_of(targets), kCreditSignals);
  evaluator.load_signals(kTaskSampleSet, signals_at(task.signals, sample));
  return evaluator.load_target(0, items_at(targets, sample));
}

// One island of one run.
struct Lineage {
  const Settings& settings;
  Breeding breeding;
  Pool pool{};
  Program best{};  // so far, with its live nodes only
  double best_fitness = kWorstFitness;
};

class TaskBatch final : public Batch {
 public:
  TaskBatch(const Task& task, std::span<const Settings> points, const std::vector<Island>& islands, int steps_done,
            const Backend& backend)
      : task_(task), backend_(backend), evaluator_(backend), breeder_(backend), generation_(steps_done) {
    evaluator_.load_signals(kTaskSet, task.signals);
    const TargetMoments target = task.targets.empty() ? TargetMoments() : load_task_sample(task, evaluator_);
    for (const Island& island : islands) add_lineage(points[island.point], island, target);
  }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int /*steps*/) override {
    std::vector<Pool*> pools(islands.size());
    std::ranges::transform(islands, pools.begin(), [&](std::size_t island) { return &lineages_[island].pool; });
    generation_ == 0 ? breeder_.populate(pools) : breeder_.breed(pools, generation_, evaluator_);
    jobs_.clear();
    for (const std::size_t island : islands) {
      for (const Program& program : lineages_[island].pool.programs) {
        jobs_.push_back({.program = &program, .set = kTaskSet, .pulses = *lineages_[island].settings.pulses});
      }
    }
    std::span<const std::int32_t> responses = evaluator_.score(jobs_, {.responses = true}).responses;
    std::vector<std::vector<Generation>> rows;
    for (const std::size_t island : islands) {
      const std::size_t count = lineages_[island].pool.programs.size() * task_.signals.size();
      judge(lineages_[island].pool, responses.first(count));
      responses = responses.subspan(count);
      rows.push_back({record(lineages_[island])});
    }
    ++generation_;
    return rows;
  }

  Champion champion(std::size_t island) override {
    const Lineage& lineage = lineages_[island];
    return {.merit = {lineage.best_fitness},
            .results = {{"best_fitness", lineage.best_fitness}, {"nodes", std::ssize(lineage.best.nodes)}},
            .best = programs_to_text({{lineage.best}, *lineage.settings.pulses})};
  }

  void save(std::size_t island, ByteWriter& writer) override {
    put_pools(writer, {&lineages_[island].pool, 1});
    put_program(writer, lineages_[island].best);
    writer.put(lineages_[island].best_fitness);
  }

  Bytes emigrants(std::size_t island) override {
    return pack_emigrants({&lineages_[island].pool, 1}, lineages_[island].settings.migrants);
  }

  void immigrate(std::size_t island, const Bytes& migrants) override {
    admit_migrants({&lineages_[island].pool, 1}, migrants);
  }

 private:
  void add_lineage(const Settings& settings, const Island& island, const TargetMoments& target) {
    lineages_.push_back({settings, paper_breeding(settings, task_.signals.channels)});
    Lineage& lineage = lineages_.back();
    lineage.pool = {&lineage.breeding,
                    RandomKey{island.seed}.split(island.index),
                    std::vector<Program>(*settings.population),
                    std::vector<double>(*settings.population),
                    {.set = kTaskSampleSet, .pulses = credit_pulses(*settings.pulses)},
                    target};
    if (island.state.empty()) return;
    ByteReader reader(island.state);
    get_pools(reader, {&lineage.pool, 1});
    lineage.best = get_program(reader, task_.signals.channels);
    lineage.best_fitness = reader.get<double>();
  }

  void judge(Pool& pool, std::span<const std::int32_t> responses) {
    values_.resize(responses.size());
    backend_.parallel_for(responses.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) values_[at] = static_cast<float>(responses[at]) / 256;
    });
    std::ranges::fill(pool.fitness, 0);
    task_.fitness.apply({pool.programs, task_.signals.size(), values_}, pool.fitness);
    // Finite numbers sort, and JSON can hold them.
    for (double& score : pool.fitness) {
      score = std::isnan(score) ? kWorstFitness : std::clamp(score, kWorstFitness, -kWorstFitness);
    }
  }

  Generation record(Lineage& lineage) const {
    const Pool& pool = lineage.pool;
    const std::uint32_t leader = fittest(pool.fitness, 1).front();
    if (generation_ == 0 || pool.fitness[leader] > lineage.best_fitness) {
      lineage.best = pruned(pool.programs[leader]);
      lineage.best_fitness = pool.fitness[leader];
    }
    double sum = 0;
    double counted = 0;
    for (const double score : pool.fitness) {
      sum += score == kWorstFitness ? 0 : score;
      counted += score == kWorstFitness ? 0 : 1;
    }
    const double mean = counted > 0 ? sum / counted : std::numeric_limits<double>::quiet_NaN();
    return {
        {static_cast<double>(generation_), lineage.best_fitness, mean, static_cast<double>(lineage.best.nodes.size())}};
  }

  const Task& task_;
  Backend backend_;
  Evaluator evaluator_;
  Breeder breeder_;
  std::uint32_t generation_;
  std::deque<Lineage> lineages_;  // a pool points into its lineage
  std::vector<Job> jobs_;
  std::vector<float> values_;
};

void require_sound(const Task& task) {
  if (!task.fitness) throw InputError("the task has no fitness function");
  if (task.signals.size() == 0) throw InputError("the task has no signals");
  if (!task.targets.empty() && task.targets.size() != task.signals.size()) {
    throw InputError(fmt::format("there are {} targets for {} signals", task.targets.size(), task.signals.size()));
  }
  credit_targets(task.targets);
}

class TaskWorkload final : public Workload {
 public:
  TaskWorkload(const Task& task, std::vector<Settings> points) : task_(task), points_(std::move(points)) {
    require_sound(task);
    for (Settings& point : points_) {
      checked_values(point);
      if (point.recipe || point.noise_penalty || point.programs_per_class) {
        throw InputError("recipe, noise_penalty and programs_per_class are for classifiers only");
      }
      point.population = point.population.value_or(kDefaultPopulation);
      if (task.targets.empty() && point.operators == "irnp") point.operators = "random";  // the run says what it did
      take_paper_defaults(point, 1);
    }
  }

  Study blank_study() const override {
    std::uint64_t print = digest(task_.fitness.name, task_.signals.channels);
    print = digest(std::as_bytes(std::span(task_.signals.samples)), print);
    print = digest(std::as_bytes(std::span(task_.signals.starts)), print);
    print = digest(std::as_bytes(std::span(task_.targets)), print);
    return {
        .workload = "np", .fingerprint = hexadecimal(print), .best_file = "programs.json", .measure = "best_fitness"};
  }

  std::string inputs() const override { return R"({"signals":"memory"})"; }

  std::vector<Plan> plans(const Backend& /*backend*/) const override {
    std::vector<Plan> plans;
    for (const Settings& point : points_) {
      Plan plan = pool_plan(point, kTaskColumns);
      const std::uint64_t responses = task_.signals.size() * *point.population * sizeof(float);
      plan.memory.host += 2 * responses;
      plan.memory.device += responses;
      plans.push_back(with_settings(std::move(plan), point, "best_fitness"));
      plans.back().settings.push_back({"fitness", task_.fitness.name});
    }
    return plans;
  }

  std::unique_ptr<Batch> start(std::vector<Island> islands, int steps_done, const Backend& backend) const override {
    return std::make_unique<TaskBatch>(task_, points_, islands, steps_done, backend);
  }

  Generation merge(std::size_t /*point*/, std::span<const Generation> islands) const override {
    Generation row = *std::ranges::max_element(islands, {}, [](const auto& each) { return each.values[kBestColumn]; });
    double sum = 0;
    for (const Generation& island : islands) sum += island.values[kMeanColumn];
    row.values[kMeanColumn] = sum / static_cast<double>(islands.size());
    return row;
  }

  std::string report(const Study& study, const Backend& /*backend*/) const override { return report::np_page(study); }

 private:
  static constexpr int kDefaultPopulation = 210;

  const Task& task_;
  std::vector<Settings> points_;
};

}  // namespace

Study evolve(const Task& task, const std::vector<Settings>& points, const Control& control) {
  return run_study(TaskWorkload(task, points), control);
}

Program best_program(const Run& run) { return programs_from_text(run.best, "the run's best").programs.at(0); }

}  // namespace evopulse::np
