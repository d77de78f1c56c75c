// The user's own fitness and operators.
#include <cmath>
#include <numeric>
#include <thread>

#include "tests/np_evolution/support.hpp"

using namespace evopulse;
using namespace evopulse::np;

namespace {

// Regression: respond with the signal's level, less 40.
Task level_task() {
  std::vector<std::vector<float>> rows;
  std::vector<double> targets;
  for (int level = 40; level < 240; level += 5) {
    rows.emplace_back(12, static_cast<float>(level));
    targets.push_back(level - 40);
  }
  const auto squared_error = [targets](const Responses& responses, std::span<double> scores) {
    for (std::size_t program = 0; program < scores.size(); ++program) {
      for (std::size_t signal = 0; signal < responses.signals; ++signal) {
        const double miss = responses.of(program)[signal] - targets[signal];
        scores[program] -= miss * miss / static_cast<double>(responses.signals);
      }
    }
  };
  return {test::signals_of(rows), {"squared error", squared_error}, targets};
}

Settings with_own_operators(int generations, std::size_t& credited) {
  Settings settings = test::small_run(generations);
  settings.selection = {"best", [](std::span<const double> fitness, std::span<std::uint32_t> parents, Random&) {
                          std::ranges::fill(parents, fittest(fitness, 1).front());
                        }};
  settings.mutation = {"rewire",
                       [&credited, caller = std::this_thread::get_id()](const Parent& parent, Random& random) {
                         if (std::this_thread::get_id() != caller) throw Error("called from another thread");
                         credited += parent.credit.size() == parent.program.nodes.size() ? 1 : 0;
                         Program child = parent.program;
                         Node& changed = child.nodes[random.below(child.nodes.size())];
                         changed.inputs[0] = static_cast<std::int16_t>(random.below(child.nodes.size()));
                         return child;
                       }};
  settings.crossover = {"second", [](const Parent&, const Parent& second, Random&) { return second.program; }};
  return settings;
}

}  // namespace

TEST_CASE("evolution under the user's fitness solves a regression, and yields the program that it scored") {
  const Task task = level_task();
  const Run run = evolve(task, {{.generations = 30}}).runs.at(0);
  const std::vector<double> best = run.history.column("best_fitness");
  CHECK(std::ranges::is_sorted(best));
  CHECK(best.back() > -333);  // a tenth of the error of the best constant

  Evaluator evaluator{Backend()};
  evaluator.load_signals(0, task.signals);
  const Program program = best_program(run);
  const Job job{&program};
  std::vector<float> values;
  for (const std::int32_t response : evaluator.score({&job, 1}, {.responses = true}).responses) {
    values.push_back(static_cast<float>(response) / 256);
  }
  double score = 0;
  task.fitness.apply({{&program, 1}, values.size(), values}, {&score, 1});
  CHECK(score == best.back());
}

TEST_CASE("a task's runs are the same in a sweep, resumed, and on every backend") {
  const Task task = level_task();
  const Settings settings{.population = 30, .generations = 6, .islands = 2, .migrate_every = 2};
  const std::string digest = test::run_digest(evolve(task, {test::small_run(), settings}, {.repeats = 2}).runs.at(2));
  for (const BackendOptions& backend : test::all_backends()) {
    const test::Scratch scratch;
    Settings shorter = settings;
    shorter.generations = 3;
    evolve(task, {shorter}, {.out = scratch / "run"});
    const Control resumed{.backend = backend, .out = scratch / "run", .resume = true};
    CHECK(test::run_digest(evolve(task, {settings}, resumed).runs.at(0)) == digest);
  }
}

TEST_CASE("a score of NaN is the worst, and without targets the operators are uniform") {
  Task task = level_task();
  task.targets.clear();
  task.fitness.apply = [](const Responses&, std::span<double> scores) {
    std::ranges::fill(scores, std::nan(""));
    scores.back() = -5;
  };
  const Run run = evolve(task, {test::small_run(2)}).runs.at(0);
  CHECK(run.history.column("best_fitness") == std::vector<double>(3, -5));
  CHECK(run.history.column("mean_fitness") == std::vector<double>(3, -5));
  CHECK(to_text(value_of(run.settings, "operators")) == "random");
}

TEST_CASE("a bad task is refused") {
  Task task = level_task();
  task.targets.pop_back();
  CHECK_CONTAINS(test::error_from([&] { evolve(task); }), "39 targets for 40 signals");
  CHECK_CONTAINS(test::error_from([&] { evolve({task.signals}); }), "no fitness");
}

TEST_CASE("the user's operators are swept by name, given credit, and resumed") {
  std::size_t credited = 0;
  const Control threads{.backend = {.threads = 3}};
  const Study study = train({}, {test::small_run(4), with_own_operators(4, credited)}, threads);
  CHECK(study.swept == std::vector<std::string>{"selection", "mutation", "crossover"});
  CHECK(to_text(value_of(study.runs.at(1).settings, "mutation")) == "rewire");
  CHECK(credited > 100);
  CHECK(test::run_digest(study.runs[0]) != test::run_digest(study.runs[1]));

  const test::Scratch scratch;
  const Control stored{.out = scratch / "run", .resume = true};
  train({}, {with_own_operators(2, credited)}, stored);
  CHECK(test::run_digest(train({}, {with_own_operators(4, credited)}, stored).runs.at(0)) ==
        test::run_digest(study.runs[1]));
  CHECK_CONTAINS(test::error_from([&] { verify(scratch / "run"); }), "own operators (selection 'best')");
}

TEST_CASE("what the user's operators return is checked") {
  Settings settings = test::small_run(1);
  settings.mutation = {"dangling", [](const Parent&, Random&) { return Program{{test::node(Function::kAdd, {7})}}; }};
  CHECK_CONTAINS(test::error_from([&] { train({}, {settings}); }), "'dangling' returned a bad program");
  settings.selection = {"wild", [](std::span<const double>, std::span<std::uint32_t> parents, Random&) {
                          std::iota(parents.begin(), parents.end(), 0U);
                        }};
  CHECK_CONTAINS(test::error_from([&] { train({}, {settings}); }), "'wild' chose parent 39 of 20");
}
