#pragma once

#include <cstdint>

#include <evopulse/backend.hpp>

#include "evopulse_build.hpp"

// What plain C++ may ask of CUDA. Call these, and anything else defined in a .cu file, under `if constexpr
// (kHaveCuda)`.
namespace evopulse::cuda {

// Fills `gpus`, or else `why_no_gpu`.
void find_gpus(Devices& found);

std::uint64_t free_memory(int device);

// Creates the device's context, which takes long enough to keep out of timings.
void start(int device);

}  // namespace evopulse::cuda
