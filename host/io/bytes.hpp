#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <evopulse/error.hpp>
#include <evopulse/study.hpp>

// The binary form of checkpoints and of messages between ranks. Checkpoints must open in every later release, so a
// struct written here keeps its layout, and has no padding.
namespace evopulse {

static_assert(std::endian::native == std::endian::little);

template <class Item>
concept Plain = std::is_trivially_copyable_v<Item> && !std::is_pointer_v<Item>;

class ByteWriter {
 public:
  using Drain = std::function<void(std::span<const std::byte>)>;

  ByteWriter() = default;

  // Keeps nothing, but hands everything on as it comes.
  explicit ByteWriter(Drain drain) : drain_(std::move(drain)) {}

  void put_bytes(std::span<const std::byte> bytes);

  template <Plain Item>
  void put(const Item& item) {
    put_bytes(std::as_bytes(std::span(&item, 1)));
  }

  // A count, then the items of a vector, span or string.
  template <class Items>
    requires Plain<typename Items::value_type>
  void put_all(const Items& items) {
    put<std::uint64_t>(items.size());
    put_bytes(std::as_bytes(std::span(items.data(), items.size())));
  }

  Bytes take() { return std::move(bytes_); }

 private:
  Drain drain_;
  Bytes bytes_;
};

// Throws InputError where the bytes run out.
class ByteReader {
 public:
  explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

  template <Plain Item>
  Item get() {
    Item item;
    std::memcpy(&item, next(1, sizeof(Item)), sizeof(Item));
    return item;
  }

  // A vector or a string, from `put_all`.
  template <class Items>
  Items get_all() {
    using Item = typename Items::value_type;
    const auto count = get<std::uint64_t>();
    const std::byte* data = next(count, sizeof(Item));
    Items items(count, Item{});
    if (count > 0) std::memcpy(items.data(), data, count * sizeof(Item));
    return items;
  }

  bool done() const { return rest_.empty(); }

 private:
  const std::byte* next(std::uint64_t count, std::size_t size);

  std::span<const std::byte> rest_;
};

// XXH3, which is the same in every release. Chain calls through `seed`.
std::uint64_t digest(std::span<const std::byte> bytes, std::uint64_t seed = 0);

inline std::uint64_t digest(std::string_view text, std::uint64_t seed = 0) {
  return digest(std::as_bytes(std::span(text)), seed);
}

// The same digest, of bytes that come in pieces.
class RunningDigest {
 public:
  explicit RunningDigest(std::uint64_t seed);
  RunningDigest(const RunningDigest&) = delete;
  RunningDigest& operator=(const RunningDigest&) = delete;
  ~RunningDigest();

  void add(std::span<const std::byte> bytes);
  std::uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string hexadecimal(std::uint64_t number);

}  // namespace evopulse
