#pragma once

#include <evopulse/study.hpp>

#include "host/io/json.hpp"

namespace evopulse {

// One run's keys at the top level or, for a sweep, `runs` and `summary`.
Json study_json(const Study& study, bool with_histograms = false);

Json claims_json(const Reproduction& reproduction);

}  // namespace evopulse
