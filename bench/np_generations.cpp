// Whole generations of the paper's experiment: selection, credit, breeding, flattening, scoring and the vote.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <evopulse/error.hpp>
#include <evopulse/np/train.hpp>

#include "bench/bench.hpp"
#include "host/run/record.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::bench {
namespace {

Control control_on(const Backend& backend) {
  return {.backend = {backend.kind(), backend.device(), backend.threads()}};
}

void check_training(const Backend& backend) {
  const auto digest_on = [](const Control& control) {
    return history_digest(np::train({}, {{.population = 60, .generations = 2}}, control).runs.front().history);
  };
  if (digest_on(control_on(backend)) != digest_on({.backend = {BackendKind::reference}})) {
    throw Error(fmt::format("NP training on {} differs from the reference", backend.name()));
  }
}

// Programs grow dearer as they evolve, so this is the median over a run.
Row generation_row(const Backend& backend, std::int64_t population, const std::string& operators) {
  np::Settings settings{.operators = operators, .generations = backend.kind() == BackendKind::reference ? 5 : 20};
  assign(settings, "population", population);
  std::vector<double> laps;
  Stopwatch lap;
  Control control = control_on(backend);
  control.on_generation = [&](const Run& run) {
    const double seconds = std::exchange(lap, {}).seconds();
    if (run.history.rows.size() > 1) laps.push_back(seconds);
    return true;
  };
  np::train({}, {settings}, control);
  std::ranges::sort(laps);
  return {.name = fmt::format("a whole NP generation, {} operators", operators),
          .population = population,
          .seconds = laps[laps.size() / 2],
          .work = static_cast<double>(population),
          .unit = "programs"};
}

}  // namespace

std::vector<Row> np_generations(const Request& request) {
  check_training(request.backend);
  const std::int64_t population =
      request.population.value_or(request.backend.kind() == BackendKind::reference ? 210 : 10'000);
  return {generation_row(request.backend, population, "irnp"), generation_row(request.backend, population, "random")};
}

}  // namespace evopulse::bench
