#pragma once

#include <memory>
#include <span>
#include <vector>

#include <evopulse/ant/evolve.hpp>

#include "host/run/workload.hpp"
#include "kernels/ant/colony.hpp"
#include "kernels/ant/gpu/device.hpp"

namespace evopulse::ant {

Lineage lineage_of(const Settings& settings, std::uint64_t seed = 0, int island = 0);

bool breeds_on_device(const Settings& settings);

// The columns of a history, and a row of them.
std::vector<std::string> history_columns();
Generation history_row(int generation, Histogram histogram);

// Islands with the same hidden size, steps and place of breeding. They are scored on `device`, or else by `backend`.
// `points` must outlive the batch.
std::unique_ptr<Batch> start_batch(const std::vector<Trail>& trails, std::span<const Settings> points,
                                   std::vector<Island> islands, int generations_done, const Backend& backend,
                                   const std::shared_ptr<Device>& device);

}  // namespace evopulse::ant
