#pragma once

#include <bit>
#include <cstddef>

#include "kernels/portable.hpp"

namespace evopulse::np {

// Lays several arrays out in one buffer, so that they take one allocation, and often one copy.
class Packing {
 public:
  template <class Item>
  struct Part {
    std::size_t offset, count;

    std::size_t bytes() const { return count * sizeof(Item); }
    Item* in(std::byte* buffer) const { return count == 0 ? nullptr : reinterpret_cast<Item*>(buffer + offset); }
  };

  template <class Item>
  Part<Item> add(std::size_t count) {
    const Part<Item> part{round_up<std::size_t>(bytes_, 256), count};
    bytes_ = part.offset + part.bytes();
    return part;
  }

  std::size_t bytes() const { return bytes_; }
  // Populations creep up in size, and every new allocation stalls the GPU.
  std::size_t roomy_bytes() const { return round_up(bytes_, std::bit_ceil((bytes_ / 8) + 65536)); }

 private:
  std::size_t bytes_ = 0;
};

}  // namespace evopulse::np
