#pragma once

#include <string>

#include <evopulse/study.hpp>

#include "host/io/json.hpp"

// What --json prints. It is built as text, since a tree of a long history would take many times the history's memory.
namespace evopulse {

// One run's keys at the top level or, for a sweep, `runs` and `summary`.
std::string study_json(const Study& study);

// `claims`, with the backend and each experiment's study, histograms included.
std::string reproduction_json(const Reproduction& reproduction, Json claims);

}  // namespace evopulse
