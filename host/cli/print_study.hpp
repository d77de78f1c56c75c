#pragma once

#include <evopulse/study.hpp>

#include "host/cli/flags.hpp"
#include "host/io/json.hpp"

// Only the first rank prints.
namespace evopulse::cli {

// As JSON, or as tables: one run's history and results, or a sweep's summary.
void print_study(const StudyFlags& flags, const Study& study);

// Stores the claims and the report, if there is a folder, and prints them. `figures` are further keys of claims.json.
void publish(const OutputFlags& output, const Control& control, const Reproduction& reproduction,
             const Json& figures = Json::object());

}  // namespace evopulse::cli
