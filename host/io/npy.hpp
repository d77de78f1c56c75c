// NumPy's .npy arrays of booleans, integers, floats or text, in either byte order and either axis order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace evopulse {

class ByteSource;

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  char kind = 'f';  // NumPy's letter: b, i, u, f, S or U
  std::size_t item_size = 4;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

template <class T>
struct NpyArray {
  std::vector<std::size_t> shape;
  std::vector<T> values;  // in C order
};

// Reads an array as T: std::int8_t, std::int16_t, std::int32_t, float, double or std::string.
// Throws InputError for a malformed file, or for a value that T cannot hold (0.5 or NaN as an integer, say).
template <class T>
NpyArray<T> read_npy(const std::filesystem::path& path);

// For reading piece by piece: the header, then the next `count` values, appended in the file's own order.
NpyHeader read_npy_header(ByteSource& source);
template <class T>
void read_npy_values(ByteSource& source, const NpyHeader& header, std::size_t count, std::vector<T>& values);

// All the values after the header, in C order.
template <class T>
std::vector<T> read_npy_body(ByteSource& source, const NpyHeader& header);

// The bytes that precede the values in a file.
std::string encode_npy_header(const NpyHeader& header);

// The file appears whole or not at all.
void write_npy(const std::filesystem::path& path, const NpyHeader& header, std::span<const std::byte> values);

// As in `write_npy<std::int8_t>(path, {ants, rows, columns}, weights)`; the values are in C order.
template <class T>
  requires std::is_arithmetic_v<T>
void write_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape, std::span<const T> values) {
  constexpr char kIntegerKind = std::is_signed_v<T> ? 'i' : 'u';
  const NpyHeader header{
      .kind = std::is_floating_point_v<T> ? 'f' : kIntegerKind, .item_size = sizeof(T), .shape = shape};
  write_npy(path, header, std::as_bytes(values));
}

}  // namespace evopulse
