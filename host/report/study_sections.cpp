#include "host/report/study_sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <evopulse/error.hpp>

#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

bool is_share(std::string_view name) {
  return name.find("accuracy") != std::string_view::npos || name == "success_rate";
}

std::string result_text(std::string_view name, double number) {
  // Student's interval may overshoot what a share can be.
  return is_share(name) && !std::isnan(number) ? number_text(100 * std::clamp(number, 0.0, 1.0)) + '%'
                                               : number_text(number);
}

std::string interval_text(const NamedEstimate& result) {
  if (std::isnan(result.estimate.low)) return {};
  return result_text(result.name, result.estimate.low) + " to " + result_text(result.name, result.estimate.high);
}

Section result_tiles(const Summary& summary) {
  const bool repeated = summary.runs.size() > 1;
  Tiles tiles;
  for (const NamedEstimate& result : summary.results) {
    if (!repeated && result.name == "success_rate") continue;
    tiles.tiles.push_back(
        {in_words(result.name), result_text(result.name, result.estimate.mean), interval_text(result)});
  }
  const std::string note = fmt::format("Means over {}, with 95% intervals.", counted(summary.runs.size(), "run"));
  return {"Results", repeated ? note : "", std::move(tiles)};
}

Section result_table(const Study& study, std::span<const Summary> summaries, std::size_t most_rows) {
  Table table;
  for (const std::string& name : study.swept) table.heading.push_back(in_words(name));
  for (const std::size_t index : spread_indices(summaries.size(), most_rows)) {
    std::vector<std::string>& row = table.rows.emplace_back();
    for (const NamedValue& setting : summaries[index].settings) row.push_back(shown(to_text(setting.value)));
    for (const NamedEstimate& result : summaries[index].results) {
      const std::string name = in_words(result.name);
      const auto results = table.heading.begin() + std::ssize(study.swept);
      const std::size_t column = std::find(results, table.heading.end(), name) - table.heading.begin();
      if (column == table.heading.size()) table.heading.push_back(name);
      row.resize(table.heading.size());
      const std::string interval = interval_text(result);
      row[column] = result_text(result.name, result.estimate.mean) + (interval.empty() ? "" : " (" + interval + ")");
    }
  }
  const std::size_t repeats = summaries.front().runs.size();
  std::string note = repeats > 1 ? fmt::format("Means over {}, with 95% intervals. ", counted(repeats, "run")) : "";
  if (table.rows.size() < summaries.size()) {
    note += fmt::format("{} of {}; summary.csv has all.", table.rows.size(), counted(summaries.size(), "setting"));
  }
  return {"Results", note, std::move(table)};
}

bool has_histograms(const Run& run) { return !run.history.rows.empty() && !run.history.rows[0].histogram.empty(); }

// The best ant alone says little of a population.
void add_last_generation(Summary& summary) {
  for (const char* column : {"mean", "nonzero"}) {
    std::vector<double> sample;
    for (const Run& run : summary.runs) {
      if (!run.history.rows.empty()) sample.push_back(run.history.rows.back().values[run.history.index_of(column)]);
    }
    summary.results.push_back({"final " + in_words(column), estimate(sample)});
  }
}

}  // namespace

std::vector<Section> study_sections(const Study& study, std::size_t numbers) {
  if (study.runs.empty()) throw InputError("a study without runs has no report");
  std::vector<Summary> summaries = summarise(study);
  if (has_histograms(study.runs[0])) std::ranges::for_each(summaries, add_last_generation);
  std::vector<Section> sections;
  sections.push_back(summaries.size() == 1 ? result_tiles(summaries[0])
                                           : result_table(study, summaries, numbers / 160));
  sections.push_back(curves_section(summaries, numbers));
  for (std::size_t option = 0; option < study.swept.size(); ++option) {
    sections.push_back(results_section(summaries, option, numbers / 4 / study.swept.size()));
  }
  if (has_histograms(study.runs[0])) sections.push_back(histograms_section(summaries, numbers));
  return sections;
}

Section settings_section(const Study& study) {
  Tiles tiles{.small = true};
  for (const auto& [name, value] : study.runs.front().settings) {
    const bool is_swept = std::ranges::count(study.swept, name) != 0;
    if (is_swept || value != Value())
      tiles.tiles.push_back({in_words(name), is_swept ? "swept" : shown(replaced(to_text(value), ',', ", "))});
  }
  const auto repeats = std::ranges::count(study.runs, study.runs.front().point, &Run::point);
  tiles.tiles.push_back({"repeats", std::to_string(repeats)});
  tiles.tiles.push_back({"backend", study.backend});
  tiles.tiles.push_back({"hardware", study.hardware});
  return {"Settings", repeats > 1 ? "Repeat r of every setting uses the seed + r." : "", std::move(tiles)};
}

std::string study_line(const Study& study) {
  const std::size_t points = study.runs.back().point - study.runs.front().point + 1;
  return fmt::format("{}{} · {} backend ({}) · {} s", counted(study.runs.size(), "run"),
                     points > 1 ? " of " + counted(points, "setting") : "", study.backend, study.hardware,
                     number_text(std::round(study.seconds * 1000) / 1000));
}

std::string study_page(std::string title, const Study& study, std::vector<Section> own) {
  Page page{.title = std::move(title), .sections = study_sections(study)};
  page.subtitle = study_line(study);
  std::ranges::move(own, std::back_inserter(page.sections));
  page.sections.push_back(settings_section(study));
  return html_of(page);
}

const Run* best_run(const Study& study, std::string_view result) {
  const auto merit = [&](const Run& run) { return to_number(value_of(run.results, result)); };
  const Run* best = nullptr;
  for (const Run& run : study.runs) {
    if (!run.best.empty() && (best == nullptr || merit(run) > merit(*best))) best = &run;
  }
  return best;
}

std::string which_run(const Study& study, const Run& run, std::string_view result) {
  if (study.runs.size() == 1) return {};
  NamedValues settings;
  for (const std::string& name : study.swept) {
    if (name != "seed") settings.push_back({name, value_of(run.settings, name)});
  }
  settings.push_back({"seed", static_cast<std::int64_t>(run.seed)});
  if (result.starts_with("best_")) result.remove_prefix(5);
  return fmt::format("From the run with the highest {} ({}). ", in_words(result), settings_text(settings));
}

}  // namespace evopulse::report
