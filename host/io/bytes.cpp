#include "host/io/bytes.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace evopulse {

void ByteWriter::put_bytes(std::span<const std::byte> bytes) {
  if (drain_) return drain_(bytes);
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

const std::byte* ByteReader::next(std::uint64_t count, std::size_t size) {
  if (count > rest_.size() / size) throw InputError("the stored state ends too soon");
  const std::byte* data = rest_.data();
  rest_ = rest_.subspan(count * size);
  return data;
}

std::uint64_t digest(std::span<const std::byte> bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

struct RunningDigest::State : XXH3_state_t {};

RunningDigest::RunningDigest(std::uint64_t seed) : state_(std::make_unique<State>()) {
  XXH3_64bits_reset_withSeed(state_.get(), seed);
}

RunningDigest::~RunningDigest() = default;

void RunningDigest::add(std::span<const std::byte> bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

std::uint64_t RunningDigest::value() const { return XXH3_64bits_digest(state_.get()); }

std::string hexadecimal(std::uint64_t number) { return fmt::format("{:016x}", number); }

}  // namespace evopulse
