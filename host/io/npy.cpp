#include "host/io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <type_traits>

#include "host/io/signals/byte_source.hpp"
#include "host/io/signals/cells.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kMaxNpyHeaderBytes = 1U << 16U;
constexpr std::size_t kMaxNpyBytes = std::size_t{1} << 46U;
constexpr std::size_t kNpyPieceBytes = 1U << 16U;

struct Half {
  std::uint16_t bits;
};

template <class Item>
Item load_item(const char* bytes, bool big_endian) {
  std::array<char, sizeof(Item)> copy;
  std::copy_n(bytes, sizeof(Item), copy.begin());
  if (big_endian) std::ranges::reverse(copy);
  return std::bit_cast<Item>(copy);
}

float widened(Half half) {
  const int exponent = (half.bits >> 10) & 31;
  const int fraction = half.bits & 1023;
  float size = std::ldexp(static_cast<float>(exponent == 0 ? fraction : fraction + 1024), std::max(exponent, 1) - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<float>::infinity() : kGap;
  return half.bits >> 15 != 0 ? -size : size;
}

template <class Item>
Item widened(Item item) {
  return item;
}

// Calls `use` with a value of the type that the header names. False if there is none.
template <class Use>
bool with_item_type(const NpyHeader& header, const Use& use) {
  const auto pick = [&](auto... items) { return ((sizeof(items) == header.item_size && (use(items), true)) || ...); };
  if (header.kind == 'i') return pick(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
  if (header.kind == 'u') return pick(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
  if (header.kind == 'f') return pick(Half{}, float{}, double{});
  return header.kind == 'b' && pick(std::uint8_t{});
}

template <class T, class Number>
T converted(Number number) {
  if constexpr (std::is_same_v<T, std::string>) {
    return fmt::format("{}", number);
  } else {
    return std::isnan(number) ? T{kGap} : static_cast<T>(number);
  }
}

// Kind S holds bytes and kind U holds UTF-32; zeros pad both.
std::string text_item(std::string_view bytes, const NpyHeader& header) {
  if (header.kind == 'S') return std::string(bytes.substr(0, bytes.find('\0')));
  std::u32string letters;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(char32_t)) {
    const auto letter = load_item<char32_t>(&bytes[at], header.big_endian);
    if (letter != 0) letters += letter < 0xD800 || (letter > 0xDFFF && letter <= 0x10FFFF) ? letter : U'\uFFFD';
  }
  return std::filesystem::path(letters).string();
}

template <class T>
void append_items(const ByteSource& source, const NpyHeader& header, std::string_view bytes, std::vector<T>& values) {
  const std::size_t count = bytes.size() / header.item_size;
  values.resize(values.size() + count);
  T* out = values.data() + values.size() - count;
  const bool numeric = with_item_type(header, [&]<class Item>(Item) {
    // With the byte order a constant, the loop vectorises.
    const auto convert = [&](auto big_endian) {
      for (std::size_t index = 0; index < count; ++index) {
        out[index] = converted<T>(widened(load_item<Item>(&bytes[index * sizeof(Item)], big_endian)));
      }
    };
    header.big_endian ? convert(std::true_type()) : convert(std::false_type());
  });
  if constexpr (std::is_same_v<T, std::string>) {
    for (std::size_t index = 0; index < count && !numeric; ++index) {
      out[index] = text_item(bytes.substr(index * header.item_size, header.item_size), header);
    }
  } else if (!numeric) {
    source.fail(0, "the array holds text, not numbers");
  }
}

// What follows `'key':` in the header's dictionary.
std::string_view header_entry(const ByteSource& source, std::string_view text, std::string_view key) {
  const std::size_t colon = text.find(':', text.find(key));
  if (colon == text.npos) source.fail(0, "the .npy header has no '{}'", key);
  return trimmed(text.substr(colon + 1));
}

std::size_t header_number(const ByteSource& source, std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || number > kMaxNpyBytes) source.fail(0, "{} is no size for an array", cited(text));
  return number;
}

void read_dtype(const ByteSource& source, std::string_view entry, NpyHeader& header) {
  const std::string_view type = take_word(entry);
  if (type == "|O") source.fail(0, "the array holds Python objects; save numbers, padded with NaN, or astype(str)");
  if (type.size() >= 3 && is_digit(type[2])) {
    header.big_endian = type[0] == '>';
    header.kind = type[1];
    header.item_size = header_number(source, type.substr(2)) * (header.kind == 'U' ? sizeof(char32_t) : 1);
    const bool text = (header.kind == 'S' || header.kind == 'U') && header.item_size - 1 < kNpyPieceBytes;
    if (text || with_item_type(header, [](auto) {})) return;
  }
  source.fail(0, "the array's dtype {} cannot be read; save integers or floats", cited(type));
}

void read_shape(const ByteSource& source, std::string_view entry, NpyHeader& header) {
  if (!entry.starts_with('(')) source.fail(0, "the .npy header's shape is malformed");
  std::size_t bytes = header.item_size;
  for (std::string_view rest = trimmed(entry.substr(1, entry.find(')') - 1)); !rest.empty(); rest = trimmed(rest)) {
    const std::size_t extent = header.shape.emplace_back(header_number(source, take_until(rest, ',')));
    if (extent > kMaxNpyBytes / bytes) source.fail(0, "the array's shape is impossibly large");
    bytes *= std::max<std::size_t>(extent, 1);
  }
}

template <class T>
std::vector<T> in_c_order(std::vector<T> values, const std::vector<std::size_t>& shape) {
  if (values.empty() || shape.empty()) return values;
  // Where each value of the first row lies; those of the next row lie one further on.
  std::vector<std::size_t> places{0};
  std::size_t step = values.size();
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
    step /= shape[axis];
    const std::size_t known = places.size();
    for (std::size_t at = 0; at < known * (shape[axis] - 1); ++at) places.push_back(places[at] + step);
  }
  std::vector<T> ordered;
  ordered.reserve(values.size());
  for (std::size_t row = 0; row < shape[0]; ++row) {
    for (const std::size_t place : places) ordered.push_back(std::move(values[place + row]));
  }
  return ordered;
}

std::string_view take_npy_bytes(ByteSource& source, std::size_t count) {
  const std::string_view bytes = source.take(count);
  if (bytes.size() < count) source.fail(0, "the .npy file is cut short");
  return bytes;
}

}  // namespace

NpyHeader read_npy_header(ByteSource& source) {
  if (source.take(kNpyMagic.size()) != kNpyMagic) source.fail(0, "this is not a .npy file");
  const int version = static_cast<std::uint8_t>(take_npy_bytes(source, 2).front());
  if (version < 1 || version > 3) source.fail(0, "version {} of the .npy format cannot be read", version);
  const std::size_t size = version == 1 ? load_item<std::uint16_t>(&take_npy_bytes(source, 2).front(), false)
                                        : load_item<std::uint32_t>(&take_npy_bytes(source, 4).front(), false);
  if (size > kMaxNpyHeaderBytes) source.fail(0, "the .npy header is too long");
  const std::string_view text = take_npy_bytes(source, size);
  NpyHeader header;
  read_dtype(source, header_entry(source, text, "descr"), header);
  read_shape(source, header_entry(source, text, "shape"), header);
  header.fortran_order = header_entry(source, text, "fortran_order").starts_with("True");
  return header;
}

template <class T>
void read_npy_values(ByteSource& source, const NpyHeader& header, std::size_t count, std::vector<T>& values) {
  // Memory grows with the bytes that arrive, not with what the header claims.
  while (count > 0) {
    const std::size_t piece = std::min(count, kNpyPieceBytes / header.item_size);
    append_items(source, header, take_npy_bytes(source, piece * header.item_size), values);
    count -= piece;
  }
}

template <class T>
std::vector<T> read_npy_body(ByteSource& source, const NpyHeader& header) {
  std::size_t count = 1;
  for (const std::size_t extent : header.shape) count *= extent;
  std::vector<T> values;
  values.reserve(std::min(count, source.size_hint() / header.item_size));
  read_npy_values(source, header, count, values);
  if (header.fortran_order) return in_c_order(std::move(values), header.shape);
  return values;
}

template void read_npy_values(ByteSource&, const NpyHeader&, std::size_t, std::vector<float>&);
template void read_npy_values(ByteSource&, const NpyHeader&, std::size_t, std::vector<double>&);
template std::vector<double> read_npy_body(ByteSource&, const NpyHeader&);
template std::vector<float> read_npy_body(ByteSource&, const NpyHeader&);
template std::vector<std::string> read_npy_body(ByteSource&, const NpyHeader&);

std::string encode_npy_header(const NpyHeader& header) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPrefixBytes = kNpyMagic.size() + 4;
  std::string shape;
  for (const std::size_t extent : header.shape) shape += fmt::format("{}, ", extent);
  std::string text = fmt::format(
      "{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}), }}", header.big_endian ? '>' : '<', header.kind,
      header.item_size / (header.kind == 'U' ? sizeof(char32_t) : 1), header.fortran_order ? "True" : "False", shape);
  text.append(kAlignment - 1 - ((kPrefixBytes + text.size()) % kAlignment), ' ');
  text += '\n';
  const std::array<char, 4> version_and_size{1, 0, static_cast<char>(text.size()),
                                             static_cast<char>(text.size() >> 8U)};
  return std::string(kNpyMagic).append(version_and_size.data(), version_and_size.size()) + text;
}

}  // namespace evopulse
