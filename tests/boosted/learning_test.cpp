#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "host/np/boosted/builder.hpp"
#include "tests/boosted/waves.hpp"
#include "tests/support/test.hpp"

namespace evopulse::np::boosted {
namespace {

// One that is boosted directly, and one that is distilled.
std::vector<Settings> both_sizes() { return {{}, {.programs_per_class = 2}}; }

void check_learns(const Problem& problem, double least, std::string_view result = "test_accuracy") {
  for (const Settings& settings : both_sizes()) {
    INFO("programs a class: " << settings.programs_per_class.value_or(0));
    CHECK(result_of(run_of(problem, settings), result) >= least);
  }
}

}  // namespace

TEST_CASE("it learns patterns that can sit anywhere") { check_learns(problem_of(), 0.97); }

TEST_CASE("it learns from unequal lengths with gaps") {
  const Waves waves{.shortest = 90, .longest = 90};
  check_learns(problem_of(waves,
                          [&](std::size_t own_class, Random& random) {
                            std::vector<float> samples = wave_of(waves, own_class, random);
                            samples.resize(40 + random.below(51));
                            samples[random.below(samples.size())] = std::numeric_limits<float>::quiet_NaN();
                            return samples;
                          }),
               0.9);
}

TEST_CASE("it finds the one useful channel of a hundred") { check_learns(problem_of({.channels = 100}), 0.9); }

TEST_CASE("a rare class is still predicted") {
  check_learns(problem_of({.class_sizes = {400, 8}, .noise = 0.6}), 0.85, "test_balanced_accuracy");
}

TEST_CASE("very short signals and extreme values train") {
  const std::size_t length = GENERATE(1, 4);
  const float unit = GENERATE(1.0F, 1e23F);
  check_learns(problem_of({},
                          [&](std::size_t own_class, Random& random) {
                            return std::vector(length, unit * static_cast<float>(own_class + 0.1 * random.normal()));
                          }),
               0.9);
}

TEST_CASE("signals that never vary give the commonest class, with finite scores") {
  const Problem problem = problem_of({.class_sizes = {2, 6}}, [](auto, auto&) { return std::vector(9, -0.99841144F); });
  for (const Settings& settings : both_sizes()) {
    const Run run = run_of(problem, settings);
    CHECK(result_of(run, "test_accuracy") == 0.75);
    const Predictions predictions = predict(Backend(), model_from_text(run.best), *problem.test);
    CHECK(std::ranges::all_of(predictions.scores, [](double score) { return std::isfinite(score); }));
  }
}

TEST_CASE("one signal of each class is enough to train") {
  check_learns(problem_of({.class_sizes = {1, 1}}), 1, "train_accuracy");
}

TEST_CASE("it tells 256 classes apart") {
  const auto bits = [](std::size_t own_class, Random& random) {
    std::vector<float> samples(16);
    for (unsigned i = 0; i < samples.size(); ++i) {
      samples[i] = static_cast<float>((own_class >> i / 2 & 1U) + 0.03 * random.normal());
    }
    return samples;
  };
  const Run run = run_of(problem_of({.class_sizes = std::vector<std::size_t>(256, 2)}, bits), {});
  CHECK(result_of(run, "test_accuracy") > 0.95);
}

TEST_CASE("signals beyond the rounds' sample still shape the read-out") {
  // More and fewer signals than the 200 taps, which take the two forms of the ridge. Each is too much to sample whole.
  const auto [each, length] =
      GENERATE(std::pair<std::size_t, std::size_t>(400, 24), std::pair<std::size_t, std::size_t>(50, 4096));
  const Problem problem = problem_of({.class_sizes = {each, each, each}, .shortest = length, .longest = length});
  Settings settings{.population = 1, .generations = 0};
  complete(settings, problem);
  Blueprint blueprint = blueprint_of(settings, problem, {1});
  blueprint.programs = 20;
  blueprint.rounds = 1;
  const Backend backend;
  const Corpus corpus(backend, *problem.training);
  const auto booster = make_booster(backend, corpus, blueprint);
  booster->add(booster->propose());

  const Labelled all = corpus.range(0, corpus.size());
  const Matrix taps = measure_taps(backend, booster->sections()[0], all.signals, blueprint.rules.pulses);
  const Weights weights = booster->final_weights();
  TapScaling of_all;
  of_all.add(backend, taps);
  CHECK(weights.means == of_all.means);
  CHECK(weights.means != booster->round_weights().means);

  Model model = assemble(booster->sections(), weights, blueprint.rules.pulses);
  model.schema = schema_of(*problem.training);
  model.preparation = corpus.preparation();
  Confusion confusion(model.classes());
  confusion.add(*problem.test, predict(backend, model, *problem.test).labels);
  CHECK(confusion.accuracy() > 0.95);
}

TEST_CASE("programs_per_class and max_nodes bound the model") {
  const auto [programs, nodes] = GENERATE(std::pair(1, 2), std::pair(4, 10), std::pair(100, 10));
  const Run run = run_of(problem_of(), {.max_nodes = nodes, .programs_per_class = programs});
  const Model model = model_from_text(run.best);
  CHECK(std::ssize(model.programs) == 3 * programs);
  CHECK(result_of(run, "nodes") <= 3 * programs * nodes);
  CHECK(result_of(run, "test_accuracy") == run.history.column("test_accuracy").back());
}

TEST_CASE("generations raise the taps' credit, by a different path for each kind of operator") {
  const Problem problem = problem_of({.class_sizes = {30, 30}, .noise = 1});
  const auto mean_credit = [&](const char* operators, int generations) {
    const Settings settings{.operators = operators, .generations = generations, .programs_per_class = 130};
    const Model model = model_from_text(run_of(problem, settings).best);
    std::vector<float> credit;  // of the first round's programs, which evolve against the labels themselves
    for (const ProgramNotes& notes : std::span(model.notes).first(16)) {
      credit.insert(credit.end(), notes.credit.begin(), notes.credit.end());
    }
    return std::accumulate(credit.begin(), credit.end(), 0.0) / static_cast<double>(credit.size());
  };
  const double unevolved = mean_credit("irnp", 0);
  const std::set evolved{mean_credit("irnp", 8), mean_credit("random", 8), mean_credit("search", 8)};
  CHECK(evolved.size() == 3);
  CHECK(*evolved.begin() > unevolved);
}

TEST_CASE("any set of functions that reads the signal will do") {
  const char* functions = GENERATE("all", "point,multiply,read,write");
  for (Settings settings : both_sizes()) {
    settings.functions = functions;
    const Problem problem = problem_of({}, [](std::size_t own_class, Random& random) {
      std::vector<float> samples(12);
      samples[4 * own_class] = static_cast<float>(1 + 0.1 * random.normal());
      return samples;
    });
    CHECK(result_of(run_of(problem, settings), "test_accuracy") == 1);
  }
}

TEST_CASE("what the recipe cannot do is refused") {
  const auto refusal = [](const Problem& problem, const Settings& settings) {
    return test::error_from([&] { run_of(problem, settings); });
  };
  CHECK_CONTAINS(refusal({}, {.recipe = "boosted"}), "needs a file");
  CHECK_CONTAINS(refusal(problem_of(), {.islands = 2}), "no islands");
  CHECK_CONTAINS(refusal(problem_of(), {.functions = "add,clock"}), "reads the signal");
  CHECK_CONTAINS(refusal(problem_of(), {.programs_per_class = 9000}), "at most 4369");
  CHECK_CONTAINS(refusal(problem_of(), {.population = 100'000'000}), "memory");
  CHECK_CONTAINS(refusal(problem_of({.class_sizes = {5}}), {}), "class");
}

}  // namespace evopulse::np::boosted
