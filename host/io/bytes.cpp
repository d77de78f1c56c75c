#include "host/io/bytes.hpp"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace evopulse {

void ByteWriter::append(const void* data, std::size_t size) {
  const auto* first = static_cast<const std::byte*>(data);
  bytes_.insert(bytes_.end(), first, first + size);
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

std::string hexadecimal(std::uint64_t number) { return fmt::format("{:016x}", number); }

}  // namespace evopulse
