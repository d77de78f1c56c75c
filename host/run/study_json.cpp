#include "host/run/study_json.hpp"

#include <cmath>

namespace evopulse {
namespace {

constexpr Format kClaimsFormat{"evopulse-claims", 1};

Json number_json(double number) {
  return number == std::floor(number) && std::abs(number) < 0x1p53 ? Json(static_cast<std::int64_t>(number))
                                                                   : Json(number);
}

Json history_json(const History& history, bool with_histograms) {
  Json rows = Json::array();
  for (const Generation& generation : history.rows) {
    Json& row = rows.emplace_back();
    for (std::size_t column = 0; column < history.columns.size(); ++column) {
      row[history.columns[column]] = number_json(generation.values[column]);
    }
    if (!with_histograms) continue;
    for (const auto& [score, count] : generation.histogram) row["histogram"][std::to_string(score)] = count;
  }
  return rows;
}

Json run_json(const Run& run, const Study& study, bool with_histograms) {
  Json object{{"backend", study.backend}, {"seed", run.seed}, {"settings", as_json(run.settings)}};
  object.update(as_json(run.results));
  if (!run.details.empty()) object.update(parse_json(run.details));
  if (run.evaluations_to_target) object["evaluations_to_target"] = *run.evaluations_to_target;
  object["seconds"] = study.seconds / static_cast<double>(study.runs.size());
  object["history"] = history_json(run.history, with_histograms);
  return object;
}

}  // namespace

Json study_json(const Study& study, bool with_histograms) {
  Json object{{"backend", study.backend}, {"device", study.hardware}, {"seconds", study.seconds}};
  if (study.runs.size() == 1) {
    object.update(run_json(study.runs.front(), study, with_histograms));
    return object;
  }
  for (const Summary& summary : summarise(study)) {
    Json point{{"settings", as_json(summary.settings)}, {"runs", summary.runs.size()}};
    for (const auto& [name, estimate] : summary.results) {
      point[name] = {{"mean", estimate.mean}, {"low", estimate.low}, {"high", estimate.high}};
    }
    object["summary"].push_back(std::move(point));
  }
  for (const Run& run : study.runs) object["runs"].push_back(run_json(run, study, with_histograms));
  return object;
}

Json claims_json(const Reproduction& reproduction) {
  Json document = new_document(kClaimsFormat);
  document["title"] = reproduction.title;
  for (const Claim& claim : reproduction.claims) {
    document["claims"].push_back({{"published", claim.published},
                                  {"measured", claim.measured},
                                  {"holds", claim.holds ? Json(*claim.holds) : Json()}});
  }
  return document;
}

}  // namespace evopulse
