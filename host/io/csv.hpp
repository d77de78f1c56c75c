#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <evopulse/settings.hpp>

namespace evopulse {

// A cell that a spreadsheet shows as this text: quoted where needed, and with an apostrophe before a would-be formula.
std::string csv_text(std::string_view text);

using TextSink = std::function<void(std::string_view)>;

// Builds CSV text a cell at a time, and hands it on a row at a time.
class CsvWriter {
 public:
  explicit CsvWriter(TextSink sink) : sink_(std::move(sink)) {}

  void cell(const Value& value);
  void count(std::int64_t value);

  // NaN gives an empty cell.
  void number(double value);

  void end_row();

 private:
  void separate();

  TextSink sink_;
  std::string text_;
  bool row_started_ = false;
};

}  // namespace evopulse
