#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <evopulse/study.hpp>

#include "host/io/json.hpp"

// A reproduction's folder: a run folder for each experiment, beside its own claims.json and report.html.
namespace evopulse {

Json claims_json(const Reproduction& reproduction);

// The experiments guard their own folders. This guards what lies beside them, before the work starts.
void refuse_another_run(const Control& control, std::string_view first_experiment);

void store_reproduction(const Control& control, const Json& claims, std::string_view report);

// The experiments' folders, or `folder` itself if it holds no reproduction.
std::vector<std::filesystem::path> run_folders(const std::filesystem::path& folder);

}  // namespace evopulse
