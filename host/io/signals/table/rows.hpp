// Splits the lines of a table into cells.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/dataset.hpp>

#include "host/io/signals/byte_source.hpp"

namespace evopulse {

inline constexpr std::size_t kMaxColumns = kMaxSignalLength + 1000;

struct Dialect {
  char delimiter = ',';
  bool arff = false;  // single quotes and % comments too
};

// The cells are views into the row's own buffers, so a row stays where it was filled.
struct Row {
  std::size_t line = 0;
  std::vector<std::string_view> cells;  // trimmed and unquoted, without the empty ones at the end
  std::size_t width = 0;                // with those
  std::string text;
  std::string unquoted;

  std::string_view operator[](std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

class RowReader {
 public:
  RowReader(ByteSource& source, Dialect dialect) : source_(source), dialect_(dialect) {}

  // Skips empty rows and comments. False at the end of the file.
  bool next(Row& row);

  const ByteSource& source() const { return source_; }
  const Dialect& dialect() const { return dialect_; }

 private:
  bool is_comment(std::string_view line) const;

  ByteSource& source_;
  Dialect dialect_;
};

// Looks ahead for the delimiter that makes the most numbers.
char find_delimiter(ByteSource& source);

// Enough rows to tell what the columns hold.
std::deque<Row> read_first_rows(RowReader& reader);

}  // namespace evopulse
