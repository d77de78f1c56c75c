#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <evopulse/ant/evolve.hpp>

#include "kernels/ant/gpu/device.hpp"

namespace evopulse::ant {

// `evolve`, on a device that the caller supplies for each batch. With none, the backend's own is used.
Study evolve_on(const std::function<std::shared_ptr<Device>()>& make_device, const std::vector<Trail>& trails,
                const std::vector<Settings>& points, const Control& control);

}  // namespace evopulse::ant
