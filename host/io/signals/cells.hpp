// The pieces of a line of text, and the numbers in them.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace evopulse {

inline constexpr float kGap = std::numeric_limits<float>::quiet_NaN();
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text);

// Removes the text up to the first `separator`, or all of it, from `rest`, and returns it.
inline std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

// The same for the first word, which may be in quotes.
std::string_view take_word(std::string_view& rest);

// Whether `word` is in a list that has a space between its words.
bool is_one_of(std::string_view word, std::string_view words);

// An empty cell, or one of the ways to write that a value is missing.
bool is_gap(std::string_view cell);

// The finite number that fills `cell`.
std::optional<double> parse_number(std::string_view cell, char decimal_mark = '.');

std::optional<float> parse_unusual_sample(std::string_view cell, char decimal_mark);

// A number that float32 can hold, or kGap.
inline std::optional<float> parse_sample(std::string_view cell, char decimal_mark = '.') {
  if (decimal_mark == '.') {
    float value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc() && end == cell.data() + cell.size() && std::isfinite(value)) return value;
  }
  // NOLINTNEXTLINE(bugprone-optional-value-conversion): unpacked, so that the usual result stays in registers
  if (const auto unusual = parse_unusual_sample(cell, decimal_mark)) return *unusual;
  return std::nullopt;
}

// Why `parse_sample` refused `cell`.
std::string sample_fault(std::string_view cell, char decimal_mark = '.');

bool is_utf8(std::string_view text);

// For messages: in quotes, short, and on one line.
std::string cited(std::string_view text);

}  // namespace evopulse
