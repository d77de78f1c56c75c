#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/ant/trail.hpp>

#include "kernels/ant/gpu/device.hpp"

namespace evopulse::ant {

// Some trails on a device, and the scratch memory that walking them takes.
class Walker {
 public:
  // Beyond this, fewer threads walk more ants each.
  static constexpr std::uint64_t kScratchBytes = 512U << 20U;

  Walker(std::span<const Trail> trails, Device& device, std::uint64_t scratch_bytes = kScratchBytes);

  // Completes a launch that names the ants, and queues it.
  void walk(WalkLaunch launch);

  // At least what one ant adds to the scratch memory, up to kScratchBytes in all.
  static std::uint64_t scratch_for_ant(int food, int hidden);

 private:
  Device* device_;
  std::uint64_t scratch_bytes_;
  Terrain terrain_;
  std::size_t larder_size_ = 0;
  DeviceArray<SharedTrail> shared_trails_{*device_};
  DeviceArray<GlobalTrail> global_trails_{*device_};
  DeviceArray<std::uint32_t> tables_{*device_};
  std::vector<DeviceArray<std::uint32_t>> food_numbers_;
  DeviceArray<std::uint32_t> larders_{*device_};
  DeviceArray<Octet> wide_weights_{*device_};
};

}  // namespace evopulse::ant
