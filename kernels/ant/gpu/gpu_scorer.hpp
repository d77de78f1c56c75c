#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "kernels/ant/gpu/device.hpp"
#include "kernels/ant/gpu/walker.hpp"
#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {

class GpuScorer : public Scorer {
 public:
  // Ants travel in pieces of this size: enough to fill a GPU, and little to pin.
  static constexpr std::size_t kPieceBytes = 32U << 20U;

  GpuScorer(std::span<const Trail> trails, std::shared_ptr<Device> device, Backend backend,
            std::size_t piece_bytes = kPieceBytes);

  void score(const AntSource& source, int hidden, std::span<std::int32_t> scores) override;

  // Returns the place of the first value that is no weight, if there is one. The scores then mean nothing.
  std::optional<std::uint64_t> score_in_place(const DeviceAnts& ants, std::int32_t* scores);

  Device& device() { return *device_; }

 private:
  std::shared_ptr<Device> device_;
  Backend backend_;
  std::size_t piece_bytes_;
  Walker walker_;
  DeviceArray<Octet> staging_{*device_, cuda::Place::pinned};
  DeviceArray<Octet> rows_{*device_};
  DeviceArray<std::int32_t> scores_{*device_};
  DeviceArray<std::uint64_t> first_fault_{*device_};
};

}  // namespace evopulse::ant
