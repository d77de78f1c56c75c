#include "bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/flags.hpp"
#include "host/cli/table.hpp"
#include "host/io/json.hpp"

namespace evopulse::cli {
namespace {

struct Benchmark {
  std::string_view name;
  std::vector<bench::Row> (*run)(const bench::Request&);
};

const std::vector<Benchmark> kBenchmarks{
    {"ants", bench::ants},
    {"sweeps", bench::ant_sweeps},
    {"graphs", bench::graphs},
    {"np", bench::np_generations},
};

struct BenchArguments {
  std::vector<std::string> workloads;
  std::optional<std::int64_t> population;
  BackendFlags backend;
  OutputFlags output;
};

struct Timing {
  std::string_view workload;
  Backend backend;
  bench::Row row;

  double rate() const { return row.work / row.seconds; }
};

std::vector<Benchmark> chosen_benchmarks(const std::vector<std::string>& names) {
  std::vector<Benchmark> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(kBenchmarks, name, &Benchmark::name);
    if (found == kBenchmarks.end()) {
      throw InputError(fmt::format("a workload is ants, graphs, sweeps or np, not '{}'", name));
    }
    chosen.push_back(*found);
  }
  return names.empty() ? kBenchmarks : chosen;
}

// Slowest first, since the speed-ups are over the first.
std::vector<Backend> chosen_backends(BackendOptions options) {
  std::vector<Backend> backends{Backend(options)};
  if (options.kind != BackendKind::automatic) return backends;
  for (const BackendKind kind : {BackendKind::cpu, BackendKind::reference}) {
    options.kind = kind;
    if (kind != backends.front().kind()) backends.emplace(backends.begin(), options);
  }
  return backends;
}

// By time for the whole job, so that skipped work counts here, though not in the rate.
double speed_up(const Timing& timing, const std::vector<Timing>& all) {
  const auto job_rate = [](const bench::Row& row) { return (row.work + row.skipped) / row.seconds; };
  const auto first = std::ranges::find_if(all, [&](const Timing& other) { return other.row.name == timing.row.name; });
  return job_rate(timing.row) / job_rate(first->row);
}

std::string rate_text(double rate) {
  constexpr std::string_view kPrefixes = " kMGT";
  std::size_t prefix = 0;
  for (; rate >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) rate /= 1000;
  return fmt::format("{:.3g} {}", rate, kPrefixes[prefix]);
}

void print_timings(const std::vector<Timing>& timings, bool as_json) {
  Json rows = Json::array();
  std::vector<TableRow> table{{"benchmark", "backend", "population", "ms", "executed/s", "of", "skipped", "speed-up"}};
  for (const Timing& timing : timings) {
    const bench::Row& row = timing.row;
    const double skipped = row.skipped / (row.work + row.skipped);
    rows.push_back({{"workload", timing.workload},
                    {"name", row.name},
                    {"backend", timing.backend.name()},
                    {"device", timing.backend.hardware()},
                    {"population", row.population},
                    {"seconds", row.seconds},
                    {"unit", row.unit},
                    {"rate", timing.rate()},
                    {"skipped", skipped},
                    {"speed_up", speed_up(timing, timings)}});
    table.push_back({row.name, std::string(timing.backend.name()), std::to_string(row.population),
                     fmt::format("{:.3f}", row.seconds * 1e3), rate_text(timing.rate()), row.unit,
                     fmt::format("{:.0f}%", 100 * skipped), fmt::format("{:.1f}x", speed_up(timing, timings))});
  }
  as_json ? fmt::print("{}\n", json_text({{"rows", rows}})) : print_table(table, 2);
}

void run_bench(const BenchArguments& arguments) {
  if (arguments.population)
    OptionInfo{"--population", "", 1, 2e9, {}, false, ValueKind::whole}.accept(*arguments.population);
  const std::vector<Backend> backends = chosen_backends(arguments.backend.options());
  std::vector<Timing> timings;
  for (const Benchmark& benchmark : chosen_benchmarks(arguments.workloads)) {
    for (const Backend& backend : backends) {
      arguments.output.say(fmt::format("{} on {} ({})", benchmark.name, backend.name(), backend.hardware()));
      for (bench::Row& row : benchmark.run({backend, arguments.population})) {
        // Beside the same row on the other backends.
        const auto last = std::find_if(timings.rbegin(), timings.rend(),
                                       [&](const Timing& other) { return other.row.name == row.name; });
        timings.insert(last == timings.rend() ? timings.end() : last.base(), {benchmark.name, backend, std::move(row)});
      }
    }
  }
  print_timings(timings, arguments.output.json);
}

}  // namespace

void add_bench(Command parent) {
  Command command = parent.add("bench", "Time this machine's backends side by side, each checked against the reference",
                               "  evopulse bench\n  evopulse bench ants --population 1000000 --backend cuda");
  auto& arguments = command.state<BenchArguments>();
  command.option("WORKLOAD", arguments.workloads, "ants, graphs, sweeps or np (default: all)");
  command.option("--population", arguments.population, "Ants or programs (default: a size that suits each backend)");
  arguments.backend.add_to(command);
  arguments.output.add_to(command);
  command.runs([&arguments] { run_bench(arguments); });
}

}  // namespace evopulse::cli
