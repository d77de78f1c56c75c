#include <fmt/format.h>

#include <algorithm>

#include <evopulse/report.hpp>

#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

Section claims_section(const std::vector<Claim>& claims) {
  Table table{.heading = {"published", "measured", "verdict"}, .verdicts = true};
  for (const Claim& claim : claims) table.rows.push_back({claim.published, claim.measured, claim.verdict()});
  const auto holding = std::ranges::count_if(claims, [](const Claim& claim) { return claim.holds.value_or(false); });
  return {"Claims", fmt::format("{} of the {} published claims held in these runs.", holding, claims.size()),
          std::move(table)};
}

// Experiments of one setting each are the arms of a comparison, so their curves belong in one chart.
void add_comparison(Page& page, const std::vector<Experiment>& experiments) {
  constexpr std::size_t kMostArmPoints = 500;
  const auto is_arm = [&](const Experiment& arm) {
    return !arm.study.runs.empty() && arm.study.swept.empty() && arm.study.measure == experiments[0].study.measure;
  };
  if (experiments.size() < 2 || !std::ranges::all_of(experiments, is_arm)) return;
  Chart chart{"generation", in_words(experiments[0].study.measure)};
  for (const auto& [name, title, study] : experiments) {
    chart.series.push_back(curve_of(summarise(study)[0], study.measure, title, kMostArmPoints));
  }
  page.sections.push_back({"Side by side", "Means over the repeats, in their 95% intervals.", Charts{{chart}}});
}

}  // namespace

std::string reproduction_page(const Reproduction& reproduction) {
  Page page{reproduction.title, "A published study beside its reproduction", {claims_section(reproduction.claims)}};
  add_comparison(page, reproduction.experiments);
  for (const auto& [name, title, study] : reproduction.experiments) {
    // Twice the usual share, as this page has no replay and no programs.
    std::vector<Section> parts = study_sections(study, 2 * kPageNumbers / reproduction.experiments.size());
    parts.push_back(settings_section(study));
    for (Section& part : parts) part.minor = true;
    parts[0] = {title, study_line(study) + ". " + parts[0].note, std::move(parts[0].block)};
    std::ranges::move(parts, std::back_inserter(page.sections));
  }
  return html_of(page);
}

}  // namespace evopulse::report
