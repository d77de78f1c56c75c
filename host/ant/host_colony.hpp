#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <evopulse/ant/evolve.hpp>

#include "kernels/ant/colony.hpp"
#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {

// Selects and breeds on the host's threads, and has any backend score. `settings` has an entry for each island, and
// what they point to must outlive the colony.
std::unique_ptr<Colony> make_host_colony(std::span<const Settings* const> settings, int generations_done,
                                         std::vector<Settlement> islands, std::unique_ptr<Scorer> scorer,
                                         const Backend& backend);

std::uint64_t host_island_bytes(const Settings& settings, const Lineage& lineage);

}  // namespace evopulse::ant
