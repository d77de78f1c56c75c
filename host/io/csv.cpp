#include "host/io/csv.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>
#include <utility>

namespace evopulse {

std::string csv_text(std::string_view text) {
  const bool is_number = text.find_first_not_of("0123456789.", 1) == std::string_view::npos && text.size() > 1 &&
                         (text[0] == '-' || text[0] == '+');
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !is_number;
  if (!is_formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

void CsvWriter::cell(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return number(*real);
  separate();
  text_ += std::holds_alternative<std::string>(value) ? csv_text(std::get<std::string>(value)) : to_text(value);
}

void CsvWriter::count(std::int64_t value) {
  separate();
  const fmt::format_int digits(value);
  text_.append(digits.data(), digits.size());
}

void CsvWriter::number(double value) {
  separate();
  if (!std::isnan(value)) fmt::format_to(std::back_inserter(text_), "{}", value);
}

void CsvWriter::end_row() {
  text_ += '\n';
  sink_(text_);
  text_.clear();
  row_started_ = false;
}

void CsvWriter::separate() {
  if (std::exchange(row_started_, true)) text_ += ',';
}

}  // namespace evopulse
