// One seed gives one model, however the run is carried out.
#include "tests/boosted/waves.hpp"
#include "tests/support/test.hpp"

namespace evopulse::np::boosted {
namespace {

Problem ragged_problem() {
  return problem_of({.class_sizes = {14, 20}, .shortest = 10, .longest = 26, .channels = 2, .noise = 0.5});
}

Settings boosted_directly() { return {.functions = "all", .programs_per_class = 130}; }
Settings distilled() { return {.population = 2, .generations = 2, .programs_per_class = 2}; }

}  // namespace

TEST_CASE("every backend gives the committed run") {
  const Problem problem = ragged_problem();
  for (const BackendOptions& backend : test::all_backends()) {
    INFO(backend_name(backend.kind) << " with " << backend.threads << " threads");
    CHECK(test::run_digest(run_of(problem, boosted_directly(), {.backend = backend})) == "c58b203817fc4c6c");
    CHECK(test::run_digest(run_of(problem, distilled(), {.backend = backend})) == "d4e727091321c088");
  }
}

TEST_CASE("every SIMD target gives the same run") {
  const Control cpu{.backend = {.kind = BackendKind::cpu}};
  const std::string expected = test::run_digest(run_of(ragged_problem(), distilled(), cpu));
  test::for_each_simd_target([&](const std::string& name) {
    INFO(name);
    CHECK(test::run_digest(run_of(ragged_problem(), distilled(), cpu)) == expected);
  });
}

TEST_CASE("a run in a sweep equals the run alone") {
  const Study study = train(ragged_problem(), {boosted_directly(), distilled()}, {.repeats = 2});
  Settings second = distilled();
  second.seed = 2;
  CHECK(test::run_digest(study.runs.at(3)) == test::run_digest(run_of(ragged_problem(), second)));
  CHECK(study.runs.at(2).best != study.runs.at(3).best);
}

TEST_CASE("the test signals never influence the model") {
  const Settings settings = GENERATE(boosted_directly(), distilled());
  const Problem problem = ragged_problem();
  CHECK(run_of(problem, settings).best == run_of({.training = problem.training}, settings).best);
}

TEST_CASE("a run that is stopped and resumed equals an unbroken one") {
  const Settings settings = GENERATE(boosted_directly(), distilled());
  const Problem problem = ragged_problem();
  const test::Scratch scratch;
  Control control{.out = scratch / "run", .resume = true};
  control.checkpoint_seconds = 0;  // so that it asks after every round
  for (const std::size_t rounds : {1, 3}) {
    Control stopping = control;
    stopping.on_progress = [&](const Study& study, double) { return study.runs[0].history.rows.size() < rounds; };
    CHECK_THROWS_AS(run_of(problem, settings, stopping), Stopped);
  }
  CHECK(test::run_digest(run_of(problem, settings, control)) == test::run_digest(run_of(problem, settings)));
}

}  // namespace evopulse::np::boosted
