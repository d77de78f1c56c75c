#include "host/cli/print_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <evopulse/report.hpp>

#include "host/cli/program.hpp"
#include "host/cli/table.hpp"
#include "host/run/reproduction.hpp"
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

// Without the copy that fmt would make.
void print_line(const std::string& text) { std::puts(text.c_str()); }

void print_tables(const Study& study) { study.runs.size() == 1 ? print_run(study.runs.front()) : print_sweep(study); }

}  // namespace

void print_study(const StudyFlags& flags, const Study& study) {
  if (!is_first_rank()) return;
  flags.output.json ? print_line(study_json(study)) : print_tables(study);
  std::fflush(stdout);
  flags.output.say(
      fmt::format("{:.3f} s{}", study.seconds, flags.out.empty() ? "" : "; the results are in " + flags.out));
}

void publish(const OutputFlags& output, const Control& control, const Reproduction& reproduction, const Json& figures) {
  if (!is_first_rank()) return;
  Json claims = claims_json(reproduction);
  claims.update(figures);
  if (!control.out.empty()) store_reproduction(control, claims, report::reproduction_page(reproduction));
  if (output.json) return print_line(reproduction_json(reproduction, claims));
  fmt::print("{}\n", reproduction.title);
  for (const auto& [name, title, study] : reproduction.experiments) {
    fmt::print("\n{}\n", title);
    print_tables(study);
  }
  for (const Claim& claim : reproduction.claims) {
    fmt::print("\npublished: {}\n measured: {}\n           {}\n", claim.published, claim.measured, claim.verdict());
  }
}

}  // namespace evopulse::cli
