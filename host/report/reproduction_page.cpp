#include <fmt/format.h>

#include <algorithm>

#include <evopulse/report.hpp>

#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

Section claims_section(const std::vector<Claim>& claims) {
  Table table{.heading = {"published", "measured", "verdict"}, .verdicts = true};
  for (const auto& [published, measured, holds] : claims) {
    table.rows.push_back({published, measured, holds ? kHolds : "does not hold"});
  }
  const auto holding = std::ranges::count(claims, true, &Claim::holds);
  return {"Claims", fmt::format("Holding: {} of {}.", holding, counted(claims.size(), "claim")), std::move(table)};
}

}  // namespace

std::string reproduction_page(const Reproduction& reproduction) {
  Page page{reproduction.title, "A published study beside its reproduction", {claims_section(reproduction.claims)}};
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
