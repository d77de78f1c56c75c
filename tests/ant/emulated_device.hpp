#pragma once

#include <memory>

#include "kernels/ant/gpu/device.hpp"

namespace evopulse::ant {

// Runs the GPU kernels' own threads on the host. As on a GPU, new memory holds rubbish and queued work happens late:
// only once it is waited for.
std::shared_ptr<Device> make_emulated_device();

}  // namespace evopulse::ant
