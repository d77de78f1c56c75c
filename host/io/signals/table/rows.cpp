#include "host/io/signals/table/rows.hpp"

#include <algorithm>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/collector.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kMaxLinesInRow = 20;

// Removes a quoted cell from the front of `rest`. Nothing if its quote is not closed.
std::optional<std::string_view> take_quoted(std::string_view& rest, const Dialect& dialect, std::string& store) {
  const char quote = rest.front();
  const std::size_t start = store.size();
  for (std::size_t at = 1; at < rest.size(); ++at) {
    const bool escapes = rest[at] == quote || (dialect.arff && rest[at] == '\\');
    if (escapes && at + 1 < rest.size() && rest[at + 1] == quote) {
      ++at;
    } else if (rest[at] == quote) {
      rest.remove_prefix(at + 1);
      store += trimmed(take_until(rest, dialect.delimiter));
      return trimmed(std::string_view(store).substr(start));
    }
    store += rest[at];
  }
  return std::nullopt;
}

// False if a quote is left open.
bool split_row(Row& row, const Dialect& dialect) {
  const bool blanks = dialect.delimiter == ' ';
  if (blanks) std::ranges::replace(row.text, '\t', ' ');
  row.cells.clear();
  row.unquoted.clear();
  row.unquoted.reserve(row.text.size());
  std::string_view rest = blanks ? trimmed(row.text) : row.text;
  while (!rest.empty() && row.cells.size() <= kMaxColumns) {
    while (rest.starts_with(' ')) rest.remove_prefix(1);
    if (rest.starts_with('"') || (dialect.arff && rest.starts_with('\''))) {
      const auto cell = take_quoted(rest, dialect, row.unquoted);
      if (!cell) return false;
      row.cells.push_back(*cell);
    } else {
      const std::string_view cell = trimmed(take_until(rest, dialect.delimiter));
      row.cells.emplace_back(cell.data(), cell.size());  // copied whole, it would wait for its two halves' stores
    }
  }
  row.width = row.cells.size() + (!blanks && row.text.ends_with(dialect.delimiter) ? 1 : 0);
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return true;
}

struct Tally {
  std::size_t numbers = 0;
  std::size_t words = 0;
};

Tally tally_cells(const std::vector<std::string_view>& lines, char delimiter) {
  Tally tally;
  Row row;
  for (const std::string_view line : lines) {
    row.text = line;
    split_row(row, {.delimiter = delimiter});
    for (const std::string_view cell : row.cells) {
      if (!cell.empty()) ++(parse_sample(cell) || parse_number(cell, ',') ? tally.numbers : tally.words);
    }
  }
  return tally;
}

// The starts of some lines that are likely to be past any title and header.
std::vector<std::string_view> typical_lines(ByteSource& source) {
  constexpr std::size_t kStartBytes = 300;
  std::vector<std::string_view> lines;
  for (std::size_t size = 1U << 16U; lines.size() < 4 && size <= 1U << 24U; size *= 16) {
    lines.clear();
    std::string_view rest = source.peek(size);
    const char line_break = rest.find('\n') == rest.npos ? '\r' : '\n';
    while (!rest.empty() && lines.size() < 100) {
      std::string_view line = take_until(rest, line_break);
      line = line.substr(0, std::min(kStartBytes, line.find_last_not_of('\r') + 1));
      if (line.find_first_not_of(" \t,;") != line.npos && !line.starts_with("# ")) lines.push_back(line);
    }
  }
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(8, (std::ssize(lines) + 1) / 2));
  return lines;
}

}  // namespace

bool RowReader::is_comment(std::string_view line) const {
  line = trimmed(line);
  if (dialect_.arff) return line.starts_with('%');
  if (!line.starts_with('#') && !line.starts_with('%')) return false;
  // "#1" may be a label, and "#" the name of a column.
  return line.size() == 1 || line[1] == ' ' || line[1] == line[0] || line.find(dialect_.delimiter) == line.npos;
}

bool RowReader::next(Row& row) {
  while (auto line = source_.next_line()) {
    if (line->starts_with(kByteOrderMark)) line->remove_prefix(kByteOrderMark.size());
    if (is_comment(*line)) continue;
    row.line = source_.line_number();
    row.text = *line;
    while (!split_row(row, dialect_)) {
      line = source_.line_number() - row.line < kMaxLinesInRow ? source_.next_line() : std::nullopt;
      if (!line) source_.fail(row.line, "a quote is never closed");
      row.text.append(" ").append(*line);
    }
    if (row.width > kMaxColumns) source_.fail(row.line, "{}", shape_fault(1, row.width));
    if (dialect_.arff && row.text.starts_with('{')) source_.fail(row.line, "sparse ARFF cannot be read; save it dense");
    if (!row.cells.empty()) return true;
  }
  return false;
}

char find_delimiter(ByteSource& source) {
  const std::vector<std::string_view> lines = typical_lines(source);
  char best = ',';
  Tally most;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (std::ranges::none_of(lines, [&](std::string_view line) { return line.find(delimiter) != line.npos; })) continue;
    const Tally tally = tally_cells(lines, delimiter);
    if (tally.numbers > most.numbers) std::tie(best, most) = std::pair(delimiter, tally);
  }
  // Labels and dates hold spaces too, so blanks must do clearly better.
  const Tally blanks = tally_cells(lines, ' ');
  const std::size_t to_beat = blanks.words < most.words ? most.numbers : 2 * most.numbers;
  const bool better = most.numbers == 0 || (blanks.words <= most.words && blanks.numbers > to_beat);
  return blanks.numbers > 0 && better ? ' ' : best;
}

std::deque<Row> read_first_rows(RowReader& reader) {
  std::deque<Row> rows;
  std::size_t bytes = 0;
  while (rows.size() < 2000 && bytes < (rows.size() < 32 ? 1U << 23U : 1U << 19U)) {
    if (!reader.next(rows.emplace_back())) {
      rows.pop_back();
      break;
    }
    bytes += rows.back().text.size();
  }
  return rows;
}

}  // namespace evopulse
