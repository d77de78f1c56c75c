#include "host/io/signals/cells.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace evopulse {
namespace {

// Rewrites a number as std::from_chars wants it. Empty if it holds the wrong decimal mark.
std::string_view plain_number(std::string_view cell, char decimal_mark, std::array<char, 96>& buffer) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  std::size_t size = 0;
  if (cell.starts_with(kMinusSign)) {
    cell.remove_prefix(kMinusSign.size());
    buffer[size++] = '-';
  } else if (cell.starts_with('+') && !cell.starts_with("+-")) {
    cell.remove_prefix(1);
  }
  if (cell.size() >= buffer.size() || cell.ends_with(',')) return {};
  for (const char letter : cell) {
    if (letter == '.' && decimal_mark != '.') return {};
    buffer[size++] = letter == decimal_mark ? '.' : letter;
  }
  return {buffer.data(), size};
}

template <class Number>
std::optional<Number> parse_finite(std::string_view cell, char decimal_mark) {
  std::array<char, 96> buffer;
  const std::string_view text = plain_number(cell, decimal_mark, buffer);
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view take_word(std::string_view& rest) {
  rest = trimmed(rest);
  if (rest.starts_with('\'') || rest.starts_with('"')) {
    const char quote = rest.front();
    rest.remove_prefix(1);
    return take_until(rest, quote);
  }
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t{"));
  rest.remove_prefix(word.size());
  return word;
}

bool is_one_of(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (take_until(words, ' ') == word) return true;
  }
  return false;
}

bool is_gap(std::string_view cell) {
  if (cell.empty() || cell == "NaN" || cell == "?") return true;
  return cell.size() <= 4 && is_one_of(lower_case(cell), "nan -nan na n/a #n/a null");
}

std::optional<double> parse_number(std::string_view cell, char decimal_mark) {
  return parse_finite<double>(cell, decimal_mark);
}

std::optional<float> parse_unusual_sample(std::string_view cell, char decimal_mark) {
  if (const auto value = parse_finite<float>(cell, decimal_mark)) return value;
  if (is_gap(cell)) return kGap;
  const auto tiny = parse_number(cell, decimal_mark);
  if (tiny && std::abs(*tiny) < 1) return static_cast<float>(*tiny);
  return std::nullopt;
}

std::string sample_fault(std::string_view cell, char decimal_mark) {
  if (parse_number(cell, decimal_mark)) return cited(cell) + " is too large for a 32-bit float";
  if (is_one_of(lower_case(cell), "inf +inf -inf infinity -infinity")) {
    return cited(cell) + " is infinite; write NaN for a gap";
  }
  if (parse_number(cell, decimal_mark == '.' ? ',' : '.')) {
    return fmt::format("{} is not a number where the decimal mark is '{}'; see --decimal-mark", cited(cell),
                       decimal_mark);
  }
  const bool starts_as_number = cell.find_first_of("0123456789") < 2;
  return cited(cell) + " is not a number" + (starts_as_number ? "; write no units or thousands separators" : "");
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return true;
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

std::string cited(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  const std::string_view start = text.substr(0, kLongest);
  const bool readable = is_utf8(start);
  std::string shown = "\"";
  for (const char letter : start) {
    const auto byte = static_cast<std::uint8_t>(letter);
    const bool plain = byte >= ' ' && (byte < 0x7F || (byte > 0x7F && readable));
    shown += plain ? std::string(1, letter) : fmt::format("\\x{:02X}", byte);
  }
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace evopulse
