#include "host/run/reproduction.hpp"

#include <algorithm>

#include <evopulse/error.hpp>

#include "host/io/files.hpp"
#include "host/run/folder.hpp"

namespace evopulse {
namespace {

constexpr Format kClaimsFormat{"evopulse-claims", 1};

// Whether the file has every claim that was measured this time.
bool holds_claims(const std::filesystem::path& file, const Json& claims) {
  Json stored;
  try {
    read_document(read_file(file), file.string(), kClaimsFormat, [&](const Json& json) { stored = json.at("claims"); });
  } catch (const InputError&) {
    return false;
  }
  return std::ranges::all_of(claims.at("claims"), [&](const Json& claim) {
    return claim.at("holds").is_null() || std::find(stored.begin(), stored.end(), claim) != stored.end();
  });
}

}  // namespace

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

void refuse_another_run(const Control& control, std::string_view first_experiment) {
  if (control.out.empty() || control.force) return;
  const auto has = [&](std::string_view name) {
    std::error_code unreadable;
    return std::filesystem::exists(control.out / name, unreadable);
  };
  if (has(kRunFile) || has(kCheckpointFile) || (has(kReportFile) && !has(first_experiment))) {
    throw InputError(control.out.string() + ": it already holds another run; --force replaces it");
  }
}

void store_reproduction(const Control& control, const Json& claims, std::string_view report) {
  const Folder folder(control.out);
  // One that was found finished has timed nothing, and must not replace the timings that are stored.
  if (control.resume && std::filesystem::exists(folder / kReportFile) && holds_claims(folder / kClaimsFile, claims))
    return;
  if (control.force) {
    folder.remove_results();
    std::filesystem::remove(folder / kCheckpointFile);
  }
  write_file(folder / kReportFile, report);
  write_file(folder / kClaimsFile, json_text(claims, 2) + '\n');
}

std::vector<std::filesystem::path> run_folders(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> folders;
  if (std::filesystem::exists(folder / kClaimsFile)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (std::filesystem::exists(entry.path() / kRunFile)) folders.push_back(entry);
    }
  }
  std::ranges::sort(folders);
  return folders.empty() ? std::vector{folder} : folders;
}

}  // namespace evopulse
