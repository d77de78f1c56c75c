// The multiply-adds of a model's read-out. With many classes they outweigh the programs, so they get SIMD too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace evopulse::np {

inline constexpr std::size_t kWeighedAtOnce = 32;

// Some taps, on up to kWeighedAtOnce signals from `first` on.
struct WeighTask {
  std::span<const std::int32_t* const> values;  // [tap][signal], from 0 to 2^16
  std::span<const std::int32_t> weights;        // [class][tap], within 2^29 of 0
  std::size_t signals;
  std::size_t first;
};

// `sums` is [class][signal].
void add_weighted(const WeighTask& task, std::span<std::int64_t> sums);

}  // namespace evopulse::np
