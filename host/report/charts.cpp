// Curves by generation, and results against swept options.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

constexpr std::size_t kNumbersPerPoint = 4;
constexpr std::size_t kFewestPoints = 20;
constexpr std::size_t kMostPoints = 2000;
constexpr std::size_t kMostLines = 48;

void add_point(Series& series, double x, const Estimate& estimate, bool with_interval) {
  series.x.push_back(x);
  series.y.push_back(estimate.mean);
  if (!with_interval) return;
  series.low.push_back(estimate.low);
  series.high.push_back(estimate.high);
}

// Without a sweep, columns on one scale share a chart.
std::string scale_of(const std::string& column) {
  if (column == "best" || column == "mean" || column == "nonzero_mean") return "score";
  for (const char* scale : {"accuracy", "fitness", "nodes"}) {
    if (column.ends_with(scale)) return scale;
  }
  return in_words(column);
}

Chart& chart_for(std::vector<Chart>& charts, const std::string& x_label, const std::string& y_label) {
  const auto found = std::ranges::find(charts, y_label, &Chart::y_label);
  return found != charts.end() ? *found : charts.emplace_back(Chart{x_label, y_label});
}

// Settings that differ only in one option, in order of first appearance.
struct Line {
  std::string name;
  std::vector<const Summary*> points{};
};

std::vector<Line> lines_along(std::span<const Summary> summaries, std::size_t option) {
  std::vector<Line> lines;
  std::map<std::vector<Value>, std::size_t> places;
  for (const Summary& summary : summaries) {
    NamedValues others = summary.settings;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(option));
    std::vector<Value> key;
    for (const NamedValue& other : others) key.push_back(other.value);
    const auto [place, is_new] = places.try_emplace(std::move(key), lines.size());
    if (is_new) lines.push_back({settings_text(others)});
    lines[place->second].points.push_back(&summary);
  }
  return lines;
}

bool is_number(const Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

double category_of(Chart& chart, const Value& value) {
  const std::string text = value == Value() ? "default" : shown(to_text(value));
  const std::size_t place = std::ranges::find(chart.categories, text) - chart.categories.begin();
  if (place == chart.categories.size()) chart.categories.push_back(text);
  return static_cast<double>(place);
}

}  // namespace

const History& longest_history(const Summary& summary) {
  return std::ranges::max_element(summary.runs, {}, [](const Run& run) { return run.history.rows.size(); })->history;
}

Series curve_of(const Summary& summary, const std::string& column, std::string name, std::size_t most_points) {
  const std::vector<Estimate> curve = summary.curve(column);
  const History& history = longest_history(summary);
  // Some columns are measured only now and then.
  std::vector<std::size_t> measured;
  for (std::size_t row = 0; row < curve.size(); ++row) {
    if (!std::isnan(curve[row].mean)) measured.push_back(row);
  }
  Series series{std::move(name)};
  for (const std::size_t place : spread_indices(measured.size(), most_points)) {
    const std::size_t row = measured[place];
    add_point(series, history.rows[row].values[0], curve[row], summary.runs.size() > 1);
  }
  return series;
}

Section curves_section(std::span<const Summary> summaries, std::size_t numbers) {
  const std::size_t chart_points = numbers / kNumbersPerPoint / summaries[0].runs[0].history.columns.size();
  const std::vector<std::size_t> drawn = spread_indices(summaries.size(), chart_points / kFewestPoints);
  const std::size_t most_points = std::min(chart_points / std::max<std::size_t>(drawn.size(), 1), kMostPoints);
  const bool is_sweep = summaries.size() > 1;
  bool is_thinned = false;
  std::vector<Chart> charts;
  for (const std::size_t index : drawn) {
    const Summary& summary = summaries[index];
    const History& history = longest_history(summary);
    is_thinned |= history.rows.size() > most_points;
    for (const std::string& column : std::span(history.columns).subspan(1)) {
      Series series =
          curve_of(summary, column, is_sweep ? settings_text(summary.settings) : in_words(column), most_points);
      if (series.x.empty()) continue;
      chart_for(charts, in_words(history.columns[0]), is_sweep ? in_words(column) : scale_of(column))
          .series.push_back(std::move(series));
    }
  }
  std::string note =
      summaries[0].runs.size() > 1 ? "Lines are means over the repeats, and bands their 95% intervals. " : "";
  if (drawn.size() < summaries.size())
    note += fmt::format("{} of {}. ", drawn.size(), counted(summaries.size(), "setting"));
  if (is_thinned) note += fmt::format("A curve shows {}; history.csv has all.", counted(most_points, "generation"));
  return {"Progress", note, Charts{std::move(charts)}};
}

Section results_section(std::span<const Summary> summaries, std::size_t option, std::size_t numbers) {
  const std::size_t results = std::max<std::size_t>(summaries[0].results.size(), 1);
  const std::size_t most_points = std::max<std::size_t>(numbers / kNumbersPerPoint / results, 2);
  const std::string x_label = in_words(summaries[0].settings[option].name);
  const auto value = [&](const Summary* summary) -> const Value& { return summary->settings[option].value; };
  const bool numeric = std::ranges::all_of(summaries, [&](const Summary& one) { return is_number(value(&one)); });
  std::vector<Line> lines = lines_along(summaries, option);
  const std::size_t most_lines = std::clamp<std::size_t>(most_points / lines[0].points.size(), 1, kMostLines);
  std::vector<Chart> charts;
  std::size_t drawn = 0;
  for (const std::size_t index : spread_indices(lines.size(), most_lines)) {
    auto& [name, points] = lines[index];
    if (numeric) std::ranges::sort(points, {}, [&](const Summary* point) { return to_number(value(point)); });
    for (const std::size_t place : spread_indices(points.size(), most_points / most_lines)) {
      const Summary* point = points[place];
      ++drawn;
      for (const auto& [result, estimate] : point->results) {
        Chart& chart = chart_for(charts, x_label, in_words(result));
        chart.discrete = true;
        if (chart.series.empty() || chart.series.back().name != name) chart.series.push_back({name});
        const double x = numeric ? *to_number(value(point)) : category_of(chart, value(point));
        add_point(chart.series.back(), x, estimate, point->runs.size() > 1);
      }
    }
  }
  std::string note =
      summaries[0].runs.size() > 1 ? "Points are means over the repeats, and bars their 95% intervals. " : "";
  if (drawn < summaries.size())
    note += fmt::format("{} of {}; summary.csv has all.", drawn, counted(summaries.size(), "setting"));
  return {"Results by " + x_label, note, Charts{std::move(charts)}};
}

}  // namespace evopulse::report
