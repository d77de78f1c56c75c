#include <evopulse/dataset.hpp>

#include "host/io/bytes.hpp"

namespace evopulse {

std::uint64_t fingerprint(const Dataset& data) {
  std::uint64_t hash = digest(std::as_bytes(std::span(data.samples)), data.channels);
  for (const auto* numbers : {&data.lengths, &data.labels, &data.groups}) {
    hash = digest(std::as_bytes(std::span(*numbers)), hash);
  }
  for (const std::string& name : data.classes) hash = digest(name, hash);
  return hash;
}

}  // namespace evopulse
