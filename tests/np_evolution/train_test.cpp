#include <cmath>

#include <evopulse/np/model.hpp>

#include "host/np/paper/curves.hpp"
#include "host/np/train/champion.hpp"
#include "tests/np_evolution/support.hpp"

using namespace evopulse;
using namespace evopulse::np;
using test::run_digest;
using test::small_run;

namespace {

Run run_alone(const Settings& settings, const Control& control = {}, const Problem& problem = {}) {
  return train(problem, {settings}, control).runs.at(0);
}

double result(const Run& run, std::string_view name) { return to_number(value_of(run.results, name)).value(); }

Settings with_operators(const char* operators) {
  Settings settings = small_run();
  settings.operators = operators;
  return settings;
}

Settings on_islands(int generations) {
  Settings settings = small_run(generations);
  settings.islands = 3;
  settings.migrate_every = 2;
  return settings;
}

// Two channels of unequal lengths, and unbalanced classes that differ in the second channel's level.
std::shared_ptr<const Dataset> ragged_signals(std::uint64_t seed, const std::vector<std::string>& classes) {
  Dataset data{.channels = 2};
  std::vector<std::string> labels;
  Random random(RandomKey{seed});
  for (std::size_t signal = 0; signal < 45; ++signal) {
    const std::size_t label = signal % 5 % classes.size();
    std::vector<float> samples(2 * (5 + random.below(20)));
    for (std::size_t at = 0; at < samples.size(); ++at) {
      samples[at] = static_cast<float>(random.normal() + (2 * at >= samples.size() ? 2.0 * label : 0));
    }
    add_signal(data, samples);
    labels.push_back(classes[label]);
  }
  set_labels(data, labels);
  return std::make_shared<const Dataset>(std::move(data));
}

}  // namespace

TEST_CASE("runs match their committed digests on every backend") {
  for (const BackendOptions& backend : test::all_backends()) {
    INFO(backend_name(backend.kind) << " with " << backend.threads << " threads");
    CHECK(run_digest(run_alone(with_operators("irnp"), {backend})) == "3fe71c0cb1af2e65");
    CHECK(run_digest(run_alone(with_operators("random"), {backend})) == "95187844740003bb");
    CHECK(run_digest(run_alone(on_islands(4), {backend})) == "1812d61335be4256");
  }
}

TEST_CASE("each run of a sweep equals the same run made alone") {
  std::vector<Settings> points = grid(small_run(), {{"operators", {"irnp", "random", "search"}}});
  points.push_back({.unguided = "crossover", .population = 31, .generations = 3, .pulses = 7, .functions = "all"});
  points.push_back({.population = 60, .generations = 9, .stop_at = 0.9});
  points.push_back(on_islands(3));
  const Study study = train({}, points, {.repeats = 2});
  REQUIRE(study.runs.size() == 2 * points.size());
  for (const Run& run : study.runs) {
    Settings alone = points[run.point];
    alone.seed = run.seed;
    CHECK(run_digest(run_alone(alone)) == run_digest(run));
  }
}

TEST_CASE("the arms share generation 0, and differ only in using credit") {
  const Run guided = run_alone(with_operators("irnp"));
  const Run uniform = run_alone(with_operators("random"));
  Settings unguided = with_operators("irnp");
  unguided.guided = "none";
  CHECK(guided.history.rows.front().values == uniform.history.rows.front().values);
  CHECK(run_digest(guided) != run_digest(uniform));
  CHECK(run_digest(run_alone(unguided)) == run_digest(uniform));
}

TEST_CASE("the model predicts exactly what the run reports") {
  const Problem ragged{ragged_signals(1, {"a", "b", "c"}), ragged_signals(2, {"a", "b", "c", "unseen"})};
  for (const bool manufactured : {true, false}) {
    Settings settings = on_islands(3);
    settings.recipe = "paper";
    const Run run = run_alone(settings, {}, manufactured ? Problem() : ragged);
    const Problem problem = manufactured ? manufactured_problem(settings.seed) : ragged;
    const Champion predicted = champion_of(model_from_text(run.best), problem, Backend());
    for (const auto& [name, value] : predicted.results) CHECK(value == value_of(run.results, name));
    CHECK(predicted.details == run.details);
    for (const char* name : {"train_accuracy", "test_accuracy", "nodes"}) {
      CHECK(run.history.column(name).at(static_cast<std::size_t>(result(run, "best_generation"))) == result(run, name));
    }
    CHECK(confusions_of(run).test->unseen() == (manufactured ? 0 : 9));
  }
}

TEST_CASE("the test signals never influence the model") {
  Settings settings = small_run();
  settings.recipe = "paper";
  const auto training = ragged_signals(1, {"a", "b"});
  const Run untested = run_alone(settings, {}, {training});
  CHECK(result(untested, "train_accuracy") > 0.8);
  CHECK(std::isnan(untested.history.column("test_accuracy").back()));
  CHECK(run_alone(settings, {}, {training, ragged_signals(2, {"a", "b"})}).best == untested.best);
  CHECK(run_alone(settings, {}, {training, ragged_signals(3, {"b", "a"})}).best == untested.best);
}

TEST_CASE("a resumed run equals an unbroken one") {
  const test::Scratch scratch;
  const Control stored{.out = scratch / "run", .resume = true};
  for (const int generations : {1, 2, 4}) run_alone(on_islands(generations), stored);
  CHECK(run_digest(run_alone(on_islands(6), stored)) == run_digest(run_alone(on_islands(6))));
  CHECK(verify(scratch / "run") == std::nullopt);
}

TEST_CASE("a run stops at its training accuracy") {
  const Run run = run_alone({.stop_at = 0.99});
  const std::vector<double> accuracy = run.history.column("train_accuracy");
  CHECK(accuracy.back() >= 0.99);
  CHECK(std::ranges::count_if(accuracy, [](double value) { return value >= 0.99; }) == 1);
  CHECK(run.evaluations_to_target == 210 * std::ssize(accuracy));
}

TEST_CASE("the manufactured signals have the paper's sizes, levels and noise") {
  const Problem problem = manufactured_problem(7);
  CHECK(class_counts(*problem.training) == std::vector<std::size_t>(3, 70));
  CHECK(class_counts(*problem.test) == std::vector<std::size_t>(3, 300));
  double sum = 0;
  double squares = 0;
  for (std::size_t signal = 0; signal < problem.test->size(); ++signal) {
    for (const float sample : problem.test->signal(signal)) {
      const double noise = sample - std::array{171.0, 128.0, 85.0}[problem.test->labels[signal]];
      sum += noise;
      squares += noise * noise;
    }
  }
  CHECK(std::abs(sum / (900 * 256)) < 0.1);
  CHECK(std::abs(std::sqrt(squares / (900 * 256)) - 12) < 0.1);
  CHECK(problem.training->samples.front() != problem.test->samples.front());
}

TEST_CASE("crossings are interpolated, and a curve that never crosses counts its last generation") {
  const std::vector<double> fast{0.90, 1.0, 1.0, 1.0, 1.0};
  const std::vector<double> slow{0.90, 0.94, 0.96, 0.98, 0.985};
  CHECK(std::abs(*crossing(slow, 0.95) - 1.5) < 1e-9);
  CHECK(crossing(slow, 0.5) == 0);
  CHECK(crossing(slow, 0.99) == std::nullopt);
  CHECK(std::abs(generation_ratio(fast, slow) - (0.5 / 1.5 + 0.8 / 3 + 0.9 / 4) / 3) < 1e-9);
}

TEST_CASE("bad settings are refused with their cause") {
  const auto refusal = [](const Settings& settings) { return test::error_from([&] { run_alone(settings); }); };
  CHECK_CONTAINS(refusal({.population = 5}), "at least 6");
  CHECK_CONTAINS(refusal({.pulses = 0}), "pulses must be");
  CHECK_CONTAINS(refusal({.functions = "add,sine"}), "no function 'sine'");
  CHECK_CONTAINS(refusal({.guided = "swap"}), "swap_arcs");
  CHECK_CONTAINS(refusal({.mutation_rate = 0.9, .crossover_rate = 0.2}), "more than 1");
  CHECK_CONTAINS(refusal({.programs_per_class = 71}), "at most 70");
  CHECK_CONTAINS(refusal({.stop_at = 99}), "from 0 to 1");
  CHECK_CONTAINS(refusal({.islands = 2, .migrants = 70}), "migrants");
}
