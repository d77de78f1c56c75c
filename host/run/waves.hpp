#pragma once

#include <deque>
#include <vector>

#include "host/run/cohort.hpp"

namespace evopulse {

// The cohorts that are in memory together, each as the list of its runs.
using Wave = std::vector<std::vector<Placement>>;

// Deals the islands of the unfinished runs to the ranks in turn, in as many waves as suit the memory. Collective.
// Throws CapacityError if a run cannot fit alone.
std::deque<Wave> plan_waves(const Site& site);

}  // namespace evopulse
