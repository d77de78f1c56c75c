#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <evopulse/report.hpp>

#include "host/cli/common.hpp"
#include "host/cli/table.hpp"
#include "host/io/files.hpp"
#include "host/run/folder.hpp"
#include "host/run/study_json.hpp"
#include "kernels/portable.hpp"

namespace evopulse::cli {
namespace {

std::string readable(const Value& value) {
  const auto number = to_number(value);
  return number ? rounded(*number) : to_text(value);
}

void print_run(const Run& run) {
  constexpr std::size_t kMostRows = 25;
  const std::vector<Generation>& rows = run.history.rows;
  const std::size_t stride = divide_up(rows.size(), kMostRows);
  std::vector<TableRow> history{run.history.columns};
  for (std::size_t step = 0; step < rows.size(); ++step) {
    if (step % stride != 0 && step + 1 != rows.size()) continue;
    std::ranges::transform(rows[step].values, std::back_inserter(history.emplace_back()), rounded);
  }
  print_table(history);
  std::vector<TableRow> results{{}};
  for (const auto& [name, value] : run.results) {
    if (value != Value()) results.push_back({name, readable(value)});
  }
  if (run.evaluations_to_target) results.push_back({"evaluations_to_target", readable(*run.evaluations_to_target)});
  print_table(results, 2);
}

std::string with_interval(const Estimate& estimate) {
  if (std::isnan(estimate.low)) return rounded(estimate.mean);
  return fmt::format("{} ({} to {})", rounded(estimate.mean), rounded(estimate.low), rounded(estimate.high));
}

void print_sweep(const Study& study) {
  std::vector<TableRow> table{study.swept};
  table.front().emplace_back("runs");
  for (const Summary& summary : summarise(study)) {
    TableRow row;
    for (const NamedValue& setting : summary.settings) row.push_back(to_text(setting.value));
    row.push_back(std::to_string(summary.runs.size()));
    for (const auto& [name, estimate] : summary.results) {
      TableRow& heading = table.front();
      const std::size_t column =
          std::find(heading.begin() + std::ssize(study.swept), heading.end(), name) - heading.begin();
      if (column == heading.size()) heading.push_back(name);
      row.resize(heading.size());
      row[column] = with_interval(estimate);
    }
    table.push_back(std::move(row));
  }
  print_table(table);
  if (study.runs[0].point == study.runs[1].point) fmt::print("Means over the runs, with 95% intervals.\n");
}

// A reproduction that was found finished has timed nothing, and must not replace the timings that are stored.
bool is_stored(const Reproduction& reproduction, const Folder& folder) {
  if (!std::filesystem::exists(folder / kClaimsFile) || !std::filesystem::exists(folder / kReportFile)) return false;
  const std::string stored = read_file(folder / kClaimsFile);
  return std::ranges::all_of(reproduction.claims, [&](const Claim& claim) {
    return !claim.holds.has_value() || stored.find(json_text(claim.measured)) != std::string::npos;
  });
}

void store_reproduction(const StudyFlags& flags, const Reproduction& reproduction, const Json& claims) {
  const Folder folder(flags.out);
  if (flags.resume && is_stored(reproduction, folder)) return;
  if (flags.force) {
    folder.remove_results();
    std::filesystem::remove(folder / kCheckpointFile);
  }
  write_file(folder / kReportFile, report::reproduction_page(reproduction));
  write_file(folder / kClaimsFile, json_text(claims, 2) + '\n');
}

}  // namespace

void StudyFlags::print(const Study& study) const {
  if (!is_first_rank()) return;
  if (output.json) {
    fmt::print("{}\n", json_text(study_json(study)));
  } else {
    (study.runs.size() == 1 ? print_run(study.runs.front()) : print_sweep(study));
  }
  std::fflush(stdout);
  output.say(fmt::format("{:.3f} s{}", study.seconds, out.empty() ? "" : "; the results are in " + out));
}

void StudyFlags::print(const Reproduction& reproduction, const std::string& figures) const {
  if (!is_first_rank()) return;
  Json claims = claims_json(reproduction);
  claims.update(parse_json(figures));
  if (!out.empty()) store_reproduction(*this, reproduction, claims);
  if (output.json) {
    claims["backend"] = reproduction.experiments.front().study.backend;
    for (const auto& [name, title, study] : reproduction.experiments) {
      claims["experiments"][name] = study_json(study, true);
    }
    fmt::print("{}\n", json_text(claims));
    return;
  }
  fmt::print("{}\n", reproduction.title);
  for (const auto& [name, title, study] : reproduction.experiments) {
    fmt::print("\n{}\n", title);
    (study.runs.size() == 1 ? print_run(study.runs.front()) : print_sweep(study));
  }
  for (const Claim& claim : reproduction.claims) {
    fmt::print("\npublished: {}\n measured: {}\n           {}\n", claim.published, claim.measured, claim.verdict());
  }
}

}  // namespace evopulse::cli
