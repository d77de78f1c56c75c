#include "host/report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/json.hpp"

namespace evopulse::report {

std::string replaced(std::string_view text, char letter, std::string_view replacement) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = text.find(letter); at != std::string_view::npos; at = text.find(letter)) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + 1);
  }
  return result.append(text);
}

std::string shown(std::string_view text) {
  constexpr std::size_t kMostBytes = 200;
  std::string line(text.substr(0, kMostBytes));
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  // The JSON writer mends bytes that are not UTF-8.
  return parse_json(json_text(line)).get<std::string>() + (text.size() > kMostBytes ? "…" : "");
}

std::string xml_escaped(std::string_view text) {
  const std::string ampersands = replaced(shown(text), '&', "&amp;");
  return replaced(replaced(replaced(ampersands, '<', "&lt;"), '>', "&gt;"), '"', "&quot;");
}

std::string in_words(std::string_view name) {
  if (name == "best" || name == "mean") return std::string(name) + " score";
  if (name == "nonzero") return "non-zero ants";
  if (name == "nonzero_mean") return "mean of non-zero ants";
  return replaced(name, '_', " ");
}

std::string number_text(double number) {
  if (std::isnan(number)) return "–";
  if (std::abs(number) < 1000 || std::abs(number) > 1e18) return fmt::format("{:.4g}", number);
  return (number < 0 ? "-" : "") + fmt::format("{}", fmt::group_digits(std::llround(std::abs(number))));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", number_text(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string settings_text(const NamedValues& settings) {
  std::string text;
  for (const auto& [name, value] : settings) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", in_words(name), to_text(value));
  }
  return shown(text);
}

std::vector<std::size_t> spread_indices(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices(std::min(count, most));
  for (std::size_t place = 1; place < indices.size(); ++place) {
    indices[place] = place * (count - 1) / (indices.size() - 1);
  }
  return indices;
}

}  // namespace evopulse::report
