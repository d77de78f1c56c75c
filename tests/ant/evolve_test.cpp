#include <algorithm>
#include <numeric>

#include <evopulse/ant/evolve.hpp>

#include "host/ant/selection.hpp"
#include "host/ant/workload.hpp"
#include "tests/ant/emulated_device.hpp"
#include "tests/ant/samples.hpp"
#include "tests/support/test.hpp"

namespace evopulse::ant {
namespace {

const std::vector<Trail>& muir() {
  static const std::vector<Trail> trails = load_trails({});
  return trails;
}

Run run_alone(const Settings& settings) {
  return evolve(muir(), {settings}, {.backend = {BackendKind::cpu}, .keep_states = true}).runs.front();
}

// Calls `check(study)` for every backend, and for the GPU's threads on the host, with both places of breeding.
void evolve_everywhere(const std::vector<Trail>& trails, std::vector<Settings> points, Control control,
                       const std::function<void(const Study&)>& check) {
  control.keep_states = true;
  for (const std::string place : {"device", "host"}) {
    for (Settings& point : points) point.breed_on = place;
    for (const BackendOptions& options : test::all_backends()) {
      if (place == "host" && options.kind != BackendKind::cuda) continue;
      control.backend = options;
      INFO(backend_name(options.kind) << ", bred on the " << place);
      check(evolve(trails, points, control));
    }
    control.backend = {BackendKind::cpu};
    INFO("the GPU's threads, bred on the " << place);
    check(evolve_on(make_emulated_device, trails, points, control));
  }
}

std::vector<std::uint32_t> best_first(const std::vector<std::int32_t>& scores) {
  std::vector<std::uint32_t> ants(scores.size());
  std::iota(ants.begin(), ants.end(), 0);
  std::ranges::sort(ants, {}, [&](std::uint32_t ant) { return std::pair(-scores[ant], ant); });
  return ants;
}

void check_same(const Run& run, const Run& expected) {
  CHECK(test::run_digest(run) == test::run_digest(expected));
  CHECK(run.results == expected.results);
  CHECK((run.states == expected.states));
}

TEST_CASE("Whole runs match their committed digests everywhere") {
  const auto check_digest = [](const std::vector<Trail>& trails, const Settings& settings, const std::string& digest) {
    evolve_everywhere(trails, {settings}, {},
                      [&](const Study& study) { CHECK(test::run_digest(study.runs[0]) == digest); });
  };
  check_digest(muir(), {.population = 1000, .generations = 6}, "b0e264ae52919129");
  check_digest(load_trails({"santa-fe", "los-altos"}),
               {.population = 333,
                .hidden = 2,
                .mutation_factor = 0.5,
                .selective_strength = 0.07,
                .generations = 4,
                .direct_links = false,
                .steps = 150,
                .seed = 7},
               "346a4d67f7921986");
  check_digest(muir(), {.population = 50, .hidden = 33, .generations = 3, .steps = 60}, "30486306953698f2");
  check_digest(muir(),
               {.population = 101, .hidden = 1, .generations = 7, .islands = 3, .migrate_every = 2, .migrants = 5},
               "06788575d2d4c29d");
}

TEST_CASE("The default run finds an ant that eats at least 79") {
  const Run run = run_alone({});
  CHECK(run.history.column("generation").size() == 20);
  const double best = std::ranges::max(run.history.column("best"));
  CHECK(best >= 79);
  CHECK(to_number(value_of(run.results, "best_score")) == best);
  CHECK(walk(parse_ant(run.best), muir()[0]).score == best);
}

TEST_CASE("Each run of a sweep equals the same run made alone") {
  const std::vector<Settings> points{
      {.population = 130, .generations = 5, .steps = 80},
      {.population = 1, .generations = 5, .steps = 80},
      {.population = 257, .mutation_factor = 5, .selective_strength = 1, .generations = 5, .steps = 80},
      {.population = 90, .selective_strength = 0, .generations = 5, .direct_links = false, .steps = 80},
      {.population = 70, .hidden = 0, .generations = 3},
      {.population = 60, .generations = 70, .steps = 130, .stop_at = 56},
      {.population = 40, .generations = 70, .steps = 60, .stop_at = 0},
      {.population = 20, .generations = 70, .steps = 60, .stop_at = 89}};
  std::vector<Run> alone;
  for (Settings point : points) {
    for (point.seed = 1; point.seed <= 2; ++point.seed) alone.push_back(run_alone(point));
  }
  CHECK(alone[10].history.rows.size() != alone[11].history.rows.size());
  evolve_everywhere(muir(), points, {.repeats = 2}, [&](const Study& study) {
    for (std::size_t run = 0; run < alone.size(); ++run) check_same(study.runs.at(run), alone[run]);
  });
}

TEST_CASE("A run resumes on another backend as if unbroken") {
  Settings settings{.population = 150, .hidden = 3, .generations = 7, .islands = 2, .migrate_every = 2, .migrants = 9};
  const Run unbroken = run_alone(settings);
  const test::Scratch scratch;
  Control control{.backend = {BackendKind::cpu}, .out = scratch / "run", .resume = true, .keep_states = true};
  for (const int generations : {1, 2, 5, 6}) {
    settings.generations = generations;
    evolve_on(generations % 2 == 1 ? make_emulated_device : nullptr, muir(), {settings}, control);
  }
  settings.generations = 7;
  check_same(evolve_on(make_emulated_device, muir(), {settings}, control).runs[0], unbroken);
  CHECK(!verify(control.out));
}

TEST_CASE("History describes the last population, whose ants are near the best of the one before") {
  Settings settings{.population = 600, .hidden = 2, .generations = 3, .direct_links = false};
  const Population before = last_population(run_alone(settings));
  ++settings.generations;
  const Run run = run_alone(settings);
  const Population after = last_population(run);

  const std::vector<std::int32_t> scores = reference_scores(muir(), after);
  const double eaten = std::reduce(scores.begin(), scores.end());
  const auto nonzero = static_cast<double>(600 - std::ranges::count(scores, 0));
  CHECK(run.history.rows.back().values ==
        std::vector{4.0, 1.0 * std::ranges::max(scores), eaten / 600, nonzero, eaten / nonzero});
  for (const auto [score, count] : run.history.rows.back().histogram) CHECK(std::ranges::count(scores, score) == count);

  const std::vector<std::int32_t> earlier = reference_scores(muir(), before);
  const std::vector<std::uint32_t> ranked = best_first(earlier);
  std::vector<int> changes;
  int direct = 0;
  for (std::size_t child = 0; child < 600; ++child) {
    const Ant parent = before[ranked[child / 5]];
    const Ant ant = after[child];
    for (std::size_t at = 0; at < ant.weights.size(); ++at) changes.push_back(ant.weights[at] - parent.weights[at]);
    for (int unit = 2; unit < 5; ++unit) direct |= ant.weight(kFood, unit) | ant.weight(kNoFood, unit);
  }
  CHECK(std::ranges::min(changes) == -204);
  CHECK(std::ranges::max(changes) == 204);
  CHECK(direct == 0);
}

TEST_CASE("Selection is a stable sort, on any number of threads") {
  Random random(RandomKey{8});
  std::vector<std::int32_t> scores(60'000);
  for (std::size_t ant = 0; ant < scores.size(); ++ant) scores[ant] = static_cast<int>(random.below(10 + (ant / 9000)));
  std::vector<std::uint32_t> expected = best_first(scores);
  expected.resize(12'345);
  for (const int threads : {1, 3}) {
    std::vector<std::uint32_t> best(expected.size());
    const Histogram histogram = select_best(scores, best, Backend({BackendKind::cpu, 0, threads}));
    CHECK((best == expected));
    CHECK(histogram.front() == ScoreCount{0, std::ranges::count(scores, 0)});
  }
}

TEST_CASE("Users' operators that do as the built-in ones do give the built-in run") {
  const Settings plain{.population = 200, .hidden = 3, .generations = 5, .direct_links = false};
  Settings own = plain;
  own.selection = {"truncation", [](auto scores, auto parents, const Breeding& /*breeding*/) {
                     CHECK(std::ranges::is_sorted(scores, std::greater()));
                     for (std::size_t child = 0; child < parents.size(); ++child) parents[child] = child / 5;
                   }};
  own.crossover = {"none", [](auto children, auto mates, const Breeding&) { CHECK(children.size() == mates.size()); }};
  const Run expected = run_alone(plain);
  evolve_everywhere(muir(), {plain, own}, {}, [&](const Study& study) {
    CHECK(test::run_digest(study.runs[1]) == test::run_digest(expected));
    CHECK((last_population(study.runs[1]).weights == last_population(expected).weights));
    CHECK(study.swept == std::vector<std::string>{"selection", "crossover"});
  });
}

TEST_CASE("Users' operators work with islands and resuming") {
  Settings settings{.population = 80, .hidden = 1, .generations = 6, .islands = 2, .migrate_every = 1, .migrants = 3};
  settings.selection = {"tournament", [](auto scores, auto parents, const Breeding& breeding) {
                          CHECK(std::ranges::is_sorted(scores, std::greater()));
                          for (std::size_t child = 0; child < parents.size(); ++child) {
                            Random random = breeding.random(child);
                            parents[child] = std::min({random.below(scores.size()), random.below(scores.size())});
                          }
                        }};
  settings.crossover = {"half", [](auto children, auto mates, const Breeding& /*breeding*/) {
                          for (std::size_t at = 0; at < children.size(); at += 2) children[at] = mates[at];
                        }};
  settings.mutation = {"leap", [](auto children, const Breeding& breeding) {
                         children[breeding.random(0).below(children.size())] = 30'000;
                       }};
  const Run unbroken = run_alone(settings);
  CHECK(std::ranges::max(last_population(unbroken).weights) == kOne);
  const test::Scratch scratch;
  const Control control{.out = scratch / "run", .resume = true, .keep_states = true};
  Settings shorter = settings;
  shorter.generations = 3;
  evolve(muir(), {shorter}, control);
  check_same(evolve(muir(), {settings}, control).runs[0], unbroken);
  CHECK_CONTAINS(test::error_from([&] { verify(control.out); }), "own operators");

  settings.selection = {"wild", [](auto /*scores*/, auto parents, const Breeding& /*breeding*/) { parents[5] = 80; }};
  CHECK_CONTAINS(test::error_from([&] { run_alone(settings); }), "selection 'wild' chose parent 80");
}

TEST_CASE("Bad settings are refused before any work") {
  CHECK_CONTAINS(test::error_from([] { run_alone({.hidden = 65}); }), "hidden");
  CHECK_CONTAINS(test::error_from([] { run_alone({.population = 20, .islands = 2}); }),
                 "migrants must be at most the 4");
  CHECK_CONTAINS(test::error_from<CapacityError>([] { run_alone({.population = 2'000'000'000, .hidden = 64}); }),
                 "memory");
}

}  // namespace
}  // namespace evopulse::ant
