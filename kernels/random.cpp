#include <evopulse/random.hpp>

#include "kernels/philox.hpp"

namespace evopulse {

RandomKey RandomKey::split(std::uint64_t branch) const {
  constexpr std::uint32_t kSplitDomain = 1;  // so that no key repeats a draw of its parent
  const RandomBlock block = random_block(bits, static_cast<std::uint32_t>(branch >> 32U),
                                         static_cast<std::uint32_t>(branch), 0, kSplitDomain);
  return {block.v[0] | std::uint64_t{block.v[1]} << 32U};
}

double Random::normal() {
  std::uint32_t sum = 0;
  for (int pair = 0; pair < 6; ++pair) {
    const std::uint32_t word = bits();
    sum += (word & 0xffffU) + (word >> 16U);
  }
  return (sum - 6.0 * 0xffff) * 0x1p-16;
}

void Random::refill() {
  const RandomBlock block = random_block(key_.bits, generation_, individual_, block_++);
  words_ = {block.v[0], block.v[1], block.v[2], block.v[3]};
  used_ = 0;
}

}  // namespace evopulse
