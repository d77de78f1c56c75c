// The first rows of a table, and what they show about its columns.
#pragma once

#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "host/io/signals/table/rows.hpp"

namespace evopulse {

struct Probe {
  const ByteSource& source;
  std::deque<Row> rows;            // from the first row of data on
  std::vector<std::string> names;  // empty without a header
  std::size_t header_line = 0;
  std::optional<std::size_t> declared_label;
  char decimal_mark = '.';
  bool like_archive = false;  // tabs or blanks and no header, as UCR has it

  std::size_t width() const;

  // "column 3", and its name if it has one.
  std::string describe(std::size_t column) const;
};

struct Profile {
  std::size_t rows = 0;
  std::size_t blanks = 0;  // empty cells; they count as gaps too
  std::size_t gaps = 0;
  std::size_t words = 0;
  std::size_t clocks = 0;  // the words that are dates or times
  std::size_t wholes = 0;
  std::size_t fractions = 0;
  std::size_t distinct = 0;
  std::size_t changes = 0;  // from one row to the next
  std::size_t rises = 0;
  std::size_t falls = 0;
  std::size_t even_steps = 0;  // changes as large as the first
  double least = std::numeric_limits<double>::infinity();
  double most = -std::numeric_limits<double>::infinity();

  bool is_text() const { return 2 * words > rows - gaps; }
  bool is_clock() const { return 2 * clocks > rows - gaps; }
  bool is_discrete() const { return fractions == 0 && clocks == 0 && 2 * gaps <= rows; }
  bool is_unique() const { return distinct == rows; }
  bool repeats() const { return 2 * distinct <= rows; }
  bool comes_in_runs() const { return 3 * (changes + 1) <= rows; }
  bool counts() const { return rows >= 3 && even_steps + 1 == rows; }
  bool keeps_rising() const { return 20 * falls <= rises && 2 * rises >= rows; }  // time starts again at a recording
};

Profile profile_of(const Probe& probe, std::size_t column);

// What the samples are like in general, judged from some of the inner columns.
struct Background {
  bool fractional = false;
  bool rising = false;
  double largest = 0;
};

Background background_of(const Probe& probe, const std::vector<std::size_t>& columns);

char find_decimal_mark(const Probe& probe, char delimiter, const ReadOptions& options);

}  // namespace evopulse
