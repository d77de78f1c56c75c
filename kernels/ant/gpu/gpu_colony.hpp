#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <evopulse/ant/trail.hpp>

#include "kernels/ant/colony.hpp"
#include "kernels/ant/gpu/device.hpp"

namespace evopulse::ant {

// Evolves on the device. A generation is a walk that breeds its own ants, a sort, and a kernel that keeps the
// survivors. The host queues many, and reads the histograms afterwards.
std::unique_ptr<Colony> make_gpu_colony(std::span<const Trail> trails, int hidden, int generations_done,
                                        const std::vector<Settlement>& islands, std::shared_ptr<Device> device);

// The device memory that one island takes, apart from the Walker's.
std::uint64_t gpu_island_bytes(const Lineage& lineage, int hidden, int most_score);

}  // namespace evopulse::ant
