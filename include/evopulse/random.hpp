#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace evopulse {

// Names a family of random streams. Start from the seed and split by purpose, island, pool or round, never by a
// position in a batch: `RandomKey{seed}.split(island).split(pool)`.
struct RandomKey {
  std::uint64_t bits = 0;

  RandomKey split(std::uint64_t branch) const;
};

// The draws of one individual in one generation: the same on every machine, whatever else is drawn.
class Random {
 public:
  explicit Random(RandomKey key, std::uint32_t generation = 0, std::uint32_t individual = 0)
      : key_(key), generation_(generation), individual_(individual) {}

  std::uint32_t bits() {
    if (used_ == words_.size()) refill();
    return words_[used_++];
  }

  // A whole number in [0, count).
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(bits() * std::uint64_t{count} >> 32U); }

  // In [0, 1).
  double uniform() { return bits() * 0x1p-32; }

  bool chance(double probability) { return uniform() < probability; }

  // Close to N(0, 1): a sum of twelve uniform draws, since libm's results differ between machines.
  double normal();

 private:
  void refill();

  RandomKey key_;
  std::uint32_t generation_;
  std::uint32_t individual_;
  std::uint32_t block_ = 0;
  std::array<std::uint32_t, 4> words_{};
  std::size_t used_ = 4;
};

}  // namespace evopulse
