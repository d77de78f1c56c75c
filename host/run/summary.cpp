#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <evopulse/error.hpp>
#include <evopulse/study.hpp>

namespace evopulse {
namespace {

constexpr double kNormal975 = 1.959963984540054;

// Student's t at 97.5%: tabled where the Cornish-Fisher series is still off in the third decimal.
double student_975(std::size_t freedom) {
  constexpr std::array<double, 5> kFew{12.706205, 4.302653, 3.182446, 2.776445, 2.570582};
  if (freedom <= kFew.size()) return kFew[freedom - 1];
  const double x = 1 / static_cast<double>(freedom);
  return kNormal975 + (x * (2.372271 + (x * (2.822499 + (x * (2.555850 + (x * 1.589534)))))));
}

// Wilson's interval, which stays inside [0, 1] and has width when every run succeeds.
Estimate success_rate(double successes, double runs) {
  const double square = kNormal975 * kNormal975;
  const double centre = (successes + (square / 2)) / (runs + square);
  const double reach = kNormal975 * std::sqrt((successes * (runs - successes) / runs) + (square / 4)) / (runs + square);
  return {successes / runs, std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

std::vector<NamedEstimate> estimate_results(std::span<const Run> runs) {
  std::vector<NamedEstimate> results;
  for (const NamedValue& result : runs.front().results) {
    std::vector<double> sample;
    for (const Run& run : runs) {
      if (const auto number = to_number(value_of(run.results, result.name))) sample.push_back(*number);
    }
    if (!sample.empty()) results.push_back({result.name, estimate(sample)});
  }
  if (value_of(runs.front().settings, "stop_at") == Value()) return results;
  std::vector<double> evaluations;
  for (const Run& run : runs) {
    if (run.evaluations_to_target) evaluations.push_back(static_cast<double>(*run.evaluations_to_target));
  }
  results.push_back(
      {"success_rate", success_rate(static_cast<double>(evaluations.size()), static_cast<double>(runs.size()))});
  results.push_back({"evaluations_to_target", estimate(evaluations)});
  return results;
}

}  // namespace

std::size_t History::index_of(std::string_view column) const {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) throw InputError("the history has no column named '" + std::string(column) + "'");
  return found - columns.begin();
}

std::vector<double> History::column(std::string_view name) const {
  const std::size_t index = index_of(name);
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(), [&](const Generation& row) { return row.values[index]; });
  return values;
}

bool Study::finished() const { return std::ranges::all_of(runs, &Run::finished); }

Estimate estimate(std::span<const double> sample) {
  const auto count = static_cast<double>(sample.size());
  const double mean = sample.empty() ? NAN : std::accumulate(sample.begin(), sample.end(), 0.0) / count;
  if (sample.size() < 2) return {mean, NAN, NAN};
  double squares = 0;
  for (const double value : sample) squares += (value - mean) * (value - mean);
  const double reach = student_975(sample.size() - 1) * std::sqrt(squares / (count - 1) / count);
  return {mean, mean - reach, mean + reach};
}

std::vector<Estimate> Summary::curve(std::string_view column) const {
  const std::size_t index = runs.front().history.index_of(column);
  std::size_t longest = 0;
  for (const Run& run : runs) longest = std::max(longest, run.history.rows.size());
  std::vector<Estimate> points;
  std::vector<double> sample;
  for (std::size_t step = 0; step < longest; ++step) {
    sample.clear();
    for (const Run& run : runs) {
      const std::vector<Generation>& rows = run.history.rows;
      if (!rows.empty()) sample.push_back(rows[std::min(step, rows.size() - 1)].values[index]);
    }
    points.push_back(estimate(sample));
  }
  return points;
}

std::vector<Summary> summarise(const Study& study) {
  std::vector<Summary> summaries;
  for (auto first = study.runs.begin(); first != study.runs.end();) {
    const auto last = std::find_if(first, study.runs.end(), [&](const Run& run) { return run.point != first->point; });
    Summary summary{.runs = {first, last}, .results = estimate_results({first, last})};
    for (const std::string& name : study.swept) summary.settings.push_back({name, value_of(first->settings, name)});
    summaries.push_back(std::move(summary));
    first = last;
  }
  return summaries;
}

}  // namespace evopulse
