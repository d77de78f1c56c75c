// From Settings to what a run needs.
#pragma once

#include <cstddef>
#include <string_view>

#include <evopulse/np/train.hpp>

#include "host/run/workload.hpp"

namespace evopulse::np {

// Fills in what is empty as the paper's experiment has it, and checks that the population is enough for the pools.
void take_paper_defaults(Settings& settings, int pools);

// The paper's nodes and operators, from completed settings.
Breeding paper_breeding(const Settings& settings, std::size_t channels);

// A step for each of the generations 0 to G, and the memory of the programs alone.
Plan pool_plan(const Settings& settings, std::span<const char* const> columns);

// Adds the settings, migration and target to a plan. Throws InputError if the settings are at fault.
Plan with_settings(Plan plan, Settings settings, std::string_view target_column);

}  // namespace evopulse::np
