#pragma once

#include <string>
#include <string_view>

#include <evopulse/settings.hpp>

namespace evopulse {

// A cell that a spreadsheet shows as this text: quoted where needed, and with an apostrophe before a would-be formula.
std::string csv_text(std::string_view text);

// Builds CSV text a cell at a time.
class CsvWriter {
 public:
  void cell(const Value& value);

  // NaN gives an empty cell.
  void number(double value);

  void end_row();
  const std::string& text() const { return text_; }

 private:
  void separate();

  std::string text_;
  bool row_started_ = false;
};

}  // namespace evopulse
