#include "host/run/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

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

// A column for each score that occurs.
void write_histogram(const Study& study, CsvWriter& csv) {
  std::set<std::int64_t> seen;
  for (const Run& run : study.runs) {
    for (const Generation& row : run.history.rows) {
      for (const ScoreCount& bar : row.histogram) seen.insert(bar.score);
    }
  }
  const std::vector<std::int64_t> scores(seen.begin(), seen.end());
  const Names keys = run_keys(study);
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
        csv.count(bar != row.histogram.end() && bar->score == score ? (bar++)->count : 0);
      }
      csv.end_row();
    }
  }
}

void write_runs(const Study& study, CsvWriter& csv) {
  const Names keys = run_keys(study);
  Names results;
  for (const Run& run : study.runs) {
    for (const NamedValue& result : run.results) add_once(results, result.name);
  }
  add_names(csv, keys);
  add_names(csv, results);
  add_names(csv, {"evaluations_to_target", "file"});
  csv.end_row();
  for (const Run& run : study.runs) {
    add_values(csv, keys, run.settings);
    add_values(csv, results, run.results);
    csv.cell(run.evaluations_to_target ? Value(*run.evaluations_to_target) : Value());
    csv.cell(run.best.empty() ? "" : best_file_of(run.point, run.seed));
    csv.end_row();
  }
}

void write_summary(const Study& study, CsvWriter& csv) {
  add_names(csv, study.swept);
  add_names(csv, {"runs", "result", "mean", "low_95", "high_95"});
  csv.end_row();
  for (const Summary& summary : summarise(study)) {
    for (const auto& [name, estimate] : summary.results) {
      add_values(csv, study.swept, summary.settings);
      csv.count(std::ranges::count_if(summary.runs, [](const Run& run) { return !run.results.empty(); }));
      csv.cell(name);
      for (const double number : {estimate.mean, estimate.low, estimate.high}) csv.number(number);
      csv.end_row();
    }
  }
}

void write_history(const Study& study, CsvWriter& csv) {
  const Names keys = run_keys(study);
  Names columns;
  for (const Run& run : study.runs) {
    for (const std::string& column : run.history.columns) add_once(columns, column);
  }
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
}

ResultFile table_file(std::string name, void (*write)(const Study&, CsvWriter&), const Study& study) {
  return {std::move(name), [write, &study](const TextSink& sink) {
            CsvWriter csv(sink);
            write(study, csv);
          }};
}

}  // namespace

ResultFile history_file(const Study& study) { return table_file("history.csv", write_history, study); }

std::vector<ResultFile> result_files(const Study& study) {
  const bool is_sweep = study.runs.size() > 1;
  std::vector<ResultFile> files;
  for (const Run& run : study.runs) {
    if (run.best.empty()) continue;
    files.push_back({is_sweep ? best_file_of(run.point, run.seed) : study.best_file,
                     [&run](const TextSink& sink) { sink(run.best); }});
  }
  files.push_back(history_file(study));
  const std::vector<Generation>& rows = study.runs.front().history.rows;
  if (!rows.empty() && !rows.front().histogram.empty())
    files.push_back(table_file("histogram.csv", write_histogram, study));
  if (!is_sweep) return files;
  files.push_back(table_file("runs.csv", write_runs, study));
  files.push_back(table_file("summary.csv", write_summary, study));
  return files;
}

}  // namespace evopulse
