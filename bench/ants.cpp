#include <fmt/format.h>

#include <algorithm>

#include <evopulse/ant/evaluator.hpp>
#include <evopulse/ant/evolve.hpp>
#include <evopulse/error.hpp>

#include "bench/bench.hpp"
#include "host/ant/batch.hpp"
#include "kernels/ant/gpu/walker.hpp"

namespace evopulse::bench {
namespace {

constexpr std::int64_t kCheckedAnts = 2000;

BackendOptions options_of(const Backend& backend) { return {backend.kind(), backend.device(), backend.threads()}; }

Backend reference_beside(const Backend& backend) { return Backend({BackendKind::reference, 0, backend.threads()}); }

std::int64_t ants_for(const Request& request) {
  const BackendKind kind = request.backend.kind();
  return request.population.value_or(kind == BackendKind::cuda ? 1'000'000
                                                               : (kind == BackendKind::cpu ? 100'000 : 5000));
}

Row ant_row(std::string name, std::int64_t ants, double seconds, double generations = 1) {
  return {std::move(name), ants, seconds, static_cast<double>(ants) * generations * ant::kDefaultSteps, 0, "ant-steps"};
}

void require_same_evolution(const Backend& backend) {
  const auto outcome = [](const Backend& where) {
    const Study study = ant::evolve({ant::load_trail()}, {{.population = kCheckedAnts / 4, .generations = 3}},
                                    {.backend = options_of(where), .repeats = 2, .keep_states = true});
    return std::pair(study.runs.back().history.rows.back().values, study.runs.back().states);
  };
  if (outcome(backend) == outcome(reference_beside(backend))) return;
  throw Error(fmt::format("ants evolve differently on the {} backend and on the reference", backend.name()));
}

void require_same_scores(const ant::Population& population, std::span<const std::int32_t> scores,
                         const Backend& backend) {
  ant::Evaluator reference({ant::load_trail()}, reference_beside(backend));
  for (std::size_t at = 0; at < scores.size(); at += divide_up<std::size_t>(scores.size(), kCheckedAnts)) {
    if (reference.score(population[at]) == scores[at]) continue;
    throw Error(fmt::format("ant {} scores differently on the {} backend and on the reference", at, backend.name()));
  }
}

// The kernel alone, with the weights already in GPU memory, as its peer is timed.
double device_seconds(const ant::Population& population, const Backend& backend) {
  const std::shared_ptr<ant::Device> device = ant::open_device(backend);
  ant::Rows rows(population.size() * ant::octet_count(population.hidden));
  ant::pack(population.weights, population.hidden, rows.data());
  ant::DeviceArray<ant::Octet> device_rows(*device);
  ant::DeviceArray<std::int32_t> device_scores(*device);
  const ant::WalkLaunch launch{population.hidden, population.size(), device_rows.assign(rows),
                               device_scores.reserve(population.size())};
  ant::Walker walker(ant::load_trails({}), *device);
  walker.walk(launch);
  std::vector<std::int32_t> scores(population.size());
  device_scores.read(scores);
  require_same_scores(population, scores, backend);
  return median_seconds([&] {
    walker.walk(launch);
    device->wait();
  });
}

void time_scoring(const std::string& name, const ant::Settings& settings, const Backend& backend,
                  std::vector<Row>& rows) {
  const bool on_gpu = backend.kind() == BackendKind::cuda;
  const BackendOptions quickest{on_gpu ? BackendKind::cuda : BackendKind::cpu, backend.device(), backend.threads()};
  const Study study = ant::evolve({ant::load_trail()}, {settings}, {.backend = quickest, .keep_states = true});
  const ant::Population population = ant::last_population(study.runs.front(), Backend(quickest));

  ant::Evaluator evaluator({ant::load_trail()}, backend);
  std::vector<std::int32_t> scores = evaluator.score(population);
  require_same_scores(population, scores, backend);
  if (on_gpu) rows.push_back(ant_row(name, settings.population, device_seconds(population, backend)));
  rows.push_back(ant_row(on_gpu ? name + ", from the host" : name, settings.population,
                         median_seconds([&] { evaluator.score(population.weights, population.hidden, scores); })));
}

// Breeding, scoring, ranking and history, once the runs have their memory.
double generation_seconds(std::int64_t population, std::size_t runs, const Backend& backend) {
  const std::vector<ant::Settings> points{{.population = population}};
  std::vector<Island> islands(runs);
  std::vector<std::size_t> all(runs);
  for (std::size_t run = 0; run < runs; ++run) islands[run].seed = 1 + (all[run] = run);
  const auto batch = ant::start_batch({ant::load_trail()}, points, islands, 0, backend, ant::open_device(backend));
  const int depth = batch->queue_depth();
  return median_seconds([&] { batch->advance(all, depth); }) / depth;
}

// Whole runs to all 89, over five seeds.
Row time_to_all_food(std::int64_t population, const Backend& backend) {
  std::vector<Row> rows;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const ant::Settings settings{.population = population, .generations = 1000, .stop_at = 89, .seed = seed};
    const Study study = ant::evolve({ant::load_trail()}, {settings}, {.backend = options_of(backend)});
    rows.push_back(ant_row("all 89 on john-muir", population, study.seconds, study.runs.front().history.rows.size()));
  }
  std::ranges::sort(rows, {}, &Row::seconds);
  return rows[rows.size() / 2];
}

}  // namespace

std::vector<Row> ants(const Request& request) {
  const Backend& backend = request.backend;
  const std::int64_t count = ants_for(request);
  std::vector<Row> rows;
  time_scoring("score random ants", {.population = count, .generations = 1}, backend, rows);
  time_scoring("score evolved ants", {.population = count, .generations = 10}, backend, rows);
  require_same_evolution(backend);
  rows.push_back(ant_row("a generation of ants", count, generation_seconds(count, 1, backend)));
  const std::int64_t usual = ant::Settings().population;
  rows.push_back(ant_row("a generation of 10,000 ants", usual, generation_seconds(usual, 1, backend)));
  return rows;
}

std::vector<Row> ant_sweeps(const Request& request) {
  constexpr std::int64_t kRepeats = 100;
  const Backend& backend = request.backend;
  const std::int64_t each = divide_up(ants_for(request), kRepeats);
  const std::int64_t count = each * kRepeats;
  require_same_evolution(backend);
  const auto seconds = [&](std::int64_t population, int repeats) {
    const Control control{.backend = options_of(backend), .repeats = repeats};
    return median_seconds([&] { ant::evolve({ant::load_trail()}, {{.population = population}}, control); });
  };
  const int generations = ant::Settings().generations;
  std::vector<Row> rows{ant_row("one run of ants", count, seconds(count, 1), generations),
                        ant_row("as many ants in 100 repeats", count, seconds(each, kRepeats), generations)};
  if (backend.kind() == BackendKind::cuda) rows.push_back(time_to_all_food(count, backend));
  return rows;
}

}  // namespace evopulse::bench
