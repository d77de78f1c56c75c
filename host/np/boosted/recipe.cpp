// The boosted recipe as a batch of the run loop. A step is one round. See docs/classifier.md.
#include "host/np/train/recipe.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <optional>
#include <utility>

#include "host/np/boosted/builder.hpp"
#include "host/np/evolution/pools.hpp"
#include "host/np/train/champion.hpp"
#include "kernels/portable.hpp"

namespace evopulse::np {
namespace boosted {
namespace {

constexpr std::string_view kName = "boosted";
constexpr std::size_t kCreditSignals = 64;
constexpr std::size_t kAlwaysTestedNodes = 400;
enum Purpose : std::uint8_t { kOrchestra, kTeacher, kLessons, kCredit };

class Training {
 public:
  Training(const Backend& backend, const Problem& problem, const Corpus& corpus, const Settings& settings,
           std::uint64_t seed)
      : backend_(backend),
        problem_(problem),
        corpus_(corpus),
        settings_(settings),
        key_{seed},
        blueprint_(blueprint_of(settings, problem, key_.split(kOrchestra))) {}

  Generation advance() {
    if (!builder_) start();
    Standing standing = builder_->add(builder_->propose());
    champion_.reset();
    const std::size_t done = builder_->sections().size();
    double tested = std::numeric_limits<double>::quiet_NaN();
    if (done == blueprint_.rounds) {
      standing.accuracy = to_number(value_of(champion().results, "train_accuracy")).value();
      tested = to_number(value_of(champion().results, "test_accuracy")).value_or(tested);
    } else if (is_test_due(done)) {
      tested = test_accuracy();
    }
    return {
        {static_cast<double>(done - 1), standing.accuracy, tested, static_cast<double>(nodes()), standing.unexplained}};
  }

  const Champion& champion() {
    if (champion_) return *champion_;
    Model model = model_of(*builder_, builder_->final_weights());
    const Labelled sample =
        corpus_.balanced_sample(std::max(kCreditSignals, 4 * corpus_.classes()), key_.split(kCredit));
    measure_credit(backend_, model, sample.signals, sample.labels);
    return champion_.emplace(champion_of(model, problem_, backend_));
  }

  void save(ByteWriter& writer) const {
    writer.put_all(teacher_scores_);
    for (const Section& section : builder_->sections()) put_section(writer, section);
  }

  void restore(const Bytes& state) {
    ByteReader reader(state);
    teacher_scores_ = reader.get_all<std::vector<double>>();
    start();
    while (!reader.done()) builder_->add(get_section(reader));
  }

 private:
  void start() {
    if (!blueprint_.distilled) {
      builder_ = make_booster(backend_, corpus_, blueprint_);
      return;
    }
    Labelled lessons = lessons_for(corpus_, blueprint_.most_taps(), key_.split(kLessons));
    if (teacher_scores_.empty()) teacher_scores_ = teach(lessons);
    Matrix scores(lessons.size(), corpus_.classes());
    if (teacher_scores_.size() != scores.values().size()) throw InputError("the checkpoint does not fit these signals");
    std::ranges::copy(teacher_scores_, scores.view().data);
    builder_ = make_distiller(backend_, std::move(lessons), std::move(scores), blueprint_);
  }

  // A copy that is unlike any real signal can get a wild score, which would take up the whole fit. So scores are held
  // within reach of those of the real signals, which come first.
  std::vector<double> teach(const Labelled& lessons) const {
    std::vector<double> scores = Predictor(backend_, teacher()).predict(lessons.signals).scores;
    const std::size_t real = std::min(lessons.size(), corpus_.size()) * corpus_.classes();
    const auto [lowest, highest] = std::ranges::minmax(std::span(scores).first(real));
    const double margin = 2 * (highest - lowest);
    for (double& score : scores) score = std::clamp(score, lowest - margin, highest + margin);
    return scores;
  }

  Model teacher() const {
    const Blueprint blueprint = teacher_blueprint(settings_, problem_, key_.split(kTeacher));
    const auto booster = make_booster(backend_, corpus_, blueprint);
    for (std::size_t round = 0; round < blueprint.rounds; ++round) booster->add(booster->propose());
    return model_of(*booster, booster->final_weights());
  }

  Model model_of(const Builder& builder, const Weights& weights) const {
    Model model = assemble(builder.sections(), weights, blueprint_.rules.pulses);
    model.recipe = kName;
    model.schema = schema_of(*problem_.training);
    model.preparation = corpus_.preparation();
    return pruned(std::move(model));
  }

  // A large orchestra is tested only at its first doublings, or its learning curve would cost more than its training.
  bool is_test_due(std::size_t done) const {
    if (!problem_.test) return false;
    return nodes() <= kAlwaysTestedNodes || (std::has_single_bit(done) && 2 * done < blueprint_.rounds);
  }

  double test_accuracy() const {
    const Model model = model_of(*builder_, builder_->round_weights());
    Confusion confusion(model.classes());
    confusion.add(*problem_.test, predict(backend_, model, *problem_.test).labels);
    return confusion.accuracy();
  }

  std::size_t nodes() const {
    std::size_t count = 0;
    for (const Section& section : builder_->sections()) {
      for (const Program& program : section.programs) count += program.nodes.size();
    }
    return count;
  }

  Backend backend_;
  const Problem& problem_;
  const Corpus& corpus_;
  const Settings& settings_;
  RandomKey key_;
  Blueprint blueprint_;
  std::vector<double> teacher_scores_;  // [lesson][class]; empty unless distilled
  std::unique_ptr<Builder> builder_;
  std::optional<Champion> champion_;
};

// A round is large enough to fill the backend, so runs take turns.
class BoostedBatch final : public Batch {
 public:
  BoostedBatch(const Problem& problem, std::span<const Settings> points, const std::vector<Island>& islands,
               const Backend& backend)
      : corpus_(backend, *problem.training) {
    for (const Island& island : islands) {
      Training& run = runs_.emplace_back(backend, problem, corpus_, points[island.point], island.seed);
      if (!island.state.empty()) run.restore(island.state);
    }
  }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int /*steps*/) override {
    std::vector<std::vector<Generation>> rows;
    rows.reserve(islands.size());
    for (const std::size_t island : islands) rows.push_back({runs_[island].advance()});
    return rows;
  }

  Champion champion(std::size_t island) override { return runs_[island].champion(); }
  void save(std::size_t island, ByteWriter& writer) override { runs_[island].save(writer); }

  // The recipe refuses islands.
  Bytes emigrants(std::size_t /*island*/) override { return {}; }
  void immigrate(std::size_t /*island*/, const Bytes& /*migrants*/) override {}

 private:
  Corpus corpus_;
  std::deque<Training> runs_;
};

Plan plan(const Settings& settings, const Problem& problem, const Backend& /*backend*/) {
  constexpr std::uint64_t kWorkingBytes = 256 << 20;  // derived channels, and the taps of the sample
  const Blueprint blueprint = blueprint_of(settings, problem, {});
  const std::uint64_t pools = blueprint.distilled ? kDistillingPools : divide_up(blueprint.programs, blueprint.rounds);
  const std::uint64_t programs = pools * blueprint.effort.population;
  const std::uint64_t taps = (blueprint.distilled ? teacher_blueprint(settings, problem, {}) : blueprint).most_taps();
  const std::uint64_t unknowns = std::min<std::uint64_t>(taps, problem.training->size());
  Memory memory = pool_memory(programs, *settings.max_nodes);
  memory.host += kWorkingBytes + unknowns * (2 * unknowns + taps) * sizeof(double);
  memory.device += kWorkingBytes;
  return {.columns = {"generation", "train_accuracy", "test_accuracy", "nodes", "error"},
          .steps = static_cast<int>(blueprint.rounds),
          .evaluations_per_step = static_cast<std::int64_t>(programs) * (blueprint.effort.generations + 1),
          .memory = memory,
          .extendable = false};
}

std::unique_ptr<Batch> start(const Problem& problem, std::span<const Settings> points,
                             std::vector<Island> islands,  // NOLINT(performance-unnecessary-value-param)
                             int /*steps_done*/, const Backend& backend) {
  return std::make_unique<BoostedBatch>(problem, points, islands, backend);
}

}  // namespace
}  // namespace boosted

const Recipe kBoostedRecipe{boosted::kName, boosted::complete, boosted::plan, boosted::start};

}  // namespace evopulse::np
