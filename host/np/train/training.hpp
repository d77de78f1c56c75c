#pragma once

#include <memory>
#include <vector>

#include <evopulse/np/train.hpp>

#include "host/run/workload.hpp"

namespace evopulse::np {

// What `train` runs. The problem outlives it.
std::unique_ptr<Workload> training_workload(const Problem& problem, const std::vector<Settings>& points);

}  // namespace evopulse::np
