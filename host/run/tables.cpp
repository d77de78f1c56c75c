#include "host/run/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/io/csv.hpp"
#include "host/run/folder.hpp"

namespace evopulse {
namespace {

using Names = std::vector<std::string>;

void add_once(Names& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

// The settings that tell a study's runs apart.
Names run_keys(const Study& study) {
  Names keys = study.swept;
  if (study.runs.size() > 1) add_once(keys, "seed");
  return keys;
}

void add_names(CsvWriter& csv, const Names& names) {
  for (const std::string& name : names) csv.cell(name);
}

void add_values(CsvWriter& csv, const Names& names, const NamedValues& values) {
  for (const std::string& name : names) csv.cell(value_of(values, name));
}

// A column for each score that occurs. Empty if the workload has no histograms.
std::string histogram_csv(const Study& study) {
  std::set<std::int64_t> seen;
  for (const Run& run : study.runs) {
    for (const Generation& row : run.history.rows) {
      for (const ScoreCount& bar : row.histogram) seen.insert(bar.score);
    }
  }
  if (seen.empty()) return {};
  const std::vector<std::int64_t> scores(seen.begin(), seen.end());
  const Names keys = run_keys(study);
  CsvWriter csv;
  add_names(csv, keys);
  csv.cell("generation");
  for (const std::int64_t score : scores) csv.cell(fmt::format("score_{}", score));
  csv.end_row();
  for (const Run& run : study.runs) {
    for (const Generation& row : run.history.rows) {
      add_values(csv, keys, run.settings);
      csv.number(row.values.front());
      auto bar = row.histogram.begin();
      for (const std::int64_t score : scores) {
        csv.cell(bar != row.histogram.end() && bar->score == score ? (bar++)->count : 0);
      }
      csv.end_row();
    }
  }
  return csv.text();
}

std::string best_file_of(const Run& run) {
  return fmt::format("{}/point-{}-seed-{}.json", kBestFolder, run.point, run.seed);
}

std::string runs_csv(const Study& study) {
  const Names keys = run_keys(study);
  Names results;
  for (const Run& run : study.runs) {
    for (const NamedValue& result : run.results) add_once(results, result.name);
  }
  CsvWriter csv;
  add_names(csv, keys);
  add_names(csv, results);
  add_names(csv, {"evaluations_to_target", "file"});
  csv.end_row();
  for (const Run& run : study.runs) {
    add_values(csv, keys, run.settings);
    add_values(csv, results, run.results);
    csv.cell(run.evaluations_to_target ? Value(*run.evaluations_to_target) : Value());
    csv.cell(run.best.empty() ? "" : best_file_of(run));
    csv.end_row();
  }
  return csv.text();
}

std::string summary_csv(const Study& study) {
  CsvWriter csv;
  add_names(csv, study.swept);
  add_names(csv, {"runs", "result", "mean", "low_95", "high_95"});
  csv.end_row();
  for (const Summary& summary : summarise(study)) {
    for (const auto& [name, estimate] : summary.results) {
      add_values(csv, study.swept, summary.settings);
      csv.cell(std::ssize(summary.runs));
      csv.cell(name);
      for (const double number : {estimate.mean, estimate.low, estimate.high}) csv.number(number);
      csv.end_row();
    }
  }
  return csv.text();
}

}  // namespace

std::string history_csv(const Study& study) {
  const Names keys = run_keys(study);
  Names columns;
  for (const Run& run : study.runs) {
    for (const std::string& column : run.history.columns) add_once(columns, column);
  }
  CsvWriter csv;
  add_names(csv, keys);
  add_names(csv, columns);
  csv.end_row();
  for (const Run& run : study.runs) {
    const Names& own = run.history.columns;
    std::vector<std::size_t> places;
    for (const std::string& column : columns) places.push_back(std::ranges::find(own, column) - own.begin());
    for (const Generation& row : run.history.rows) {
      add_values(csv, keys, run.settings);
      for (const std::size_t place : places) csv.number(place < own.size() ? row.values[place] : NAN);
      csv.end_row();
    }
  }
  return csv.text();
}

void for_each_result_file(const Study& study, const FileVisitor& visit) {
  const bool is_sweep = study.runs.size() > 1;
  for (const Run& run : study.runs) {
    if (!run.best.empty()) visit(is_sweep ? best_file_of(run) : study.best_file, run.best);
  }
  visit("history.csv", history_csv(study));
  if (const std::string histograms = histogram_csv(study); !histograms.empty()) visit("histogram.csv", histograms);
  if (!is_sweep) return;
  visit("runs.csv", runs_csv(study));
  visit("summary.csv", summary_csv(study));
}

}  // namespace evopulse
