// NumPy's .npy arrays of booleans, integers, floats or text, in either byte order and either axis order.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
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

// The header, then the next `count` values, appended in the file's own order as float, double or std::string.
// Both throw InputError for a malformed file.
NpyHeader read_npy_header(ByteSource& source);
template <class T>
void read_npy_values(ByteSource& source, const NpyHeader& header, std::size_t count, std::vector<T>& values);

// All the values after the header, in C order.
template <class T>
std::vector<T> read_npy_body(ByteSource& source, const NpyHeader& header);

// The bytes that precede the values in a file.
std::string encode_npy_header(const NpyHeader& header);

}  // namespace evopulse
