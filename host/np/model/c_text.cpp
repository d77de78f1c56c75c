#include "host/np/model/c_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace evopulse::np {
namespace {

constexpr std::size_t kCLineWidth = 118;

bool starts_identifier(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}
bool continues_identifier(char letter) { return starts_identifier(letter) || (letter >= '0' && letter <= '9'); }

}  // namespace

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool makes_comment_mark =
        (letter == '/' && literal.back() == '*') || (letter == '*' && literal.back() == '/');
    if (byte < ' ' || byte > '~' || makes_comment_mark) {
      literal += fmt::format("\\{:03o}", byte);
    } else {
      // Two question marks could start a trigraph.
      if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) literal += '\\';
      literal += letter;
    }
  }
  return literal + '"';
}

std::string c_float(float value) {
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string c_list(std::span<const std::string> items) {
  if (items.empty()) return "  0\n";
  std::string text = " ";
  std::size_t line_start = 0;
  for (const std::string& item : items) {
    if (text.size() > line_start + 1 && text.size() - line_start + item.size() > kCLineWidth) {
      line_start = text.size() + 1;
      text += "\n ";
    }
    text += ' ' + item + ',';
  }
  return text + '\n';
}

std::string c_lines(std::string_view code, std::size_t depth) {
  std::string text;
  int parentheses = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char letter = code[at];
    const bool line_starts = text.empty() || text.back() == '\n';
    if (line_starts && letter == ' ') continue;
    if (letter == '}') --depth;
    if (line_starts) text.append(2 * depth, ' ');
    text += letter;
    if (letter == '{') ++depth;
    parentheses += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    const std::string_view rest = code.substr(at + 1);
    const bool ends_block =
        letter == '}' && !rest.starts_with(" else") && !rest.starts_with(';') && (depth > 0 || rest.empty());
    if (parentheses == 0 && (letter == ';' || letter == '{' || ends_block)) text += '\n';
  }
  return text;
}

bool is_c_identifier(std::string_view text) {
  return !text.empty() && starts_identifier(text[0]) && std::ranges::all_of(text, continues_identifier);
}

std::string replace_identifiers(std::string_view code,
                                const std::function<std::string(std::string_view, std::string_view)>& replace) {
  std::string text;
  while (!code.empty()) {
    const std::size_t size =
        std::max<std::size_t>(std::ranges::find_if_not(code, continues_identifier) - code.begin(), 1);
    const std::string_view word = code.substr(0, size);
    code.remove_prefix(size);
    text += starts_identifier(word[0]) ? replace(word, code) : std::string(word);
  }
  return text;
}

}  // namespace evopulse::np
