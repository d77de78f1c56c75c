#include "host/run/study_json.hpp"

#include <cmath>

namespace evopulse {
namespace {

Json number_json(double number) {
  return number == std::floor(number) && std::abs(number) < 0x1p53 ? Json(static_cast<std::int64_t>(number))
                                                                   : Json(number);
}

// Appends `object` with one more key, and leaves it open for that key's value.
void open_object(std::string& text, const Json& object, std::string_view key) {
  text += json_text(object);
  text.back() = ',';
  text += json_text(key) + ':';
}

// Each item of an open list or object is followed by a comma.
void close_with(std::string& text, std::string_view brackets) {
  if (text.back() == ',') text.pop_back();
  text += brackets;
}

void add_history(std::string& text, const History& history, bool with_histograms) {
  text += '[';
  Json row;
  for (const Generation& generation : history.rows) {
    for (std::size_t column = 0; column < history.columns.size(); ++column) {
      row[history.columns[column]] = number_json(generation.values[column]);
    }
    row.erase("histogram");
    if (with_histograms) {
      for (const auto& [score, count] : generation.histogram) row["histogram"][std::to_string(score)] = count;
    }
    text += json_text(row) + ',';
  }
  close_with(text, "]");
}

void add_run(std::string& text, Json object, const Run& run, const Study& study, bool with_histograms) {
  object.update({{"backend", study.backend}, {"seed", run.seed}, {"settings", as_json(run.settings)}});
  object.update(as_json(run.results));
  if (!run.details.empty()) object.update(parse_json(run.details));
  if (run.evaluations_to_target) object["evaluations_to_target"] = *run.evaluations_to_target;
  object["seconds"] = study.seconds / static_cast<double>(study.runs.size());
  open_object(text, object, "history");
  add_history(text, run.history, with_histograms);
  text += '}';
}

void add_study(std::string& text, const Study& study, bool with_histograms) {
  Json object{{"backend", study.backend}, {"device", study.hardware}, {"seconds", study.seconds}};
  if (study.runs.size() == 1) return add_run(text, object, study.runs.front(), study, with_histograms);
  for (const Summary& summary : summarise(study)) {
    Json point{{"settings", as_json(summary.settings)}, {"runs", summary.runs.size()}};
    for (const auto& [name, estimate] : summary.results) {
      point[name] = {{"mean", estimate.mean}, {"low", estimate.low}, {"high", estimate.high}};
    }
    object["summary"].push_back(std::move(point));
  }
  open_object(text, object, "runs");
  text += '[';
  for (const Run& run : study.runs) {
    add_run(text, Json::object(), run, study, with_histograms);
    text += ',';
  }
  close_with(text, "]}");
}

}  // namespace

std::string study_json(const Study& study) {
  std::string text;
  add_study(text, study, false);
  return text;
}

std::string reproduction_json(const Reproduction& reproduction, Json claims) {
  claims["backend"] = reproduction.experiments.front().study.backend;
  std::string text;
  open_object(text, claims, "experiments");
  text += '{';
  for (const Experiment& experiment : reproduction.experiments) {
    text += json_text(experiment.name) + ':';
    add_study(text, experiment.study, true);
    text += ',';
  }
  close_with(text, "}}");
  return text;
}

}  // namespace evopulse
