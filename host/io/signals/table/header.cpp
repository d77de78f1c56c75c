#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kMaxTitleRows = 100;
constexpr std::size_t kColumnsCompared = 64;

// Which columns hold numbers, judged from the last rows of the probe.
std::vector<bool> numeric_columns(const Probe& probe) {
  const std::size_t looks = std::min<std::size_t>(8, (probe.rows.size() + 1) / 2);
  std::vector<bool> numeric(kColumnsCompared);
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    int votes = 0;
    for (std::size_t look = 1; look <= looks; ++look) {
      const std::string_view cell = probe.rows[probe.rows.size() - look][column];
      if (!is_gap(cell)) votes += parse_number(cell, probe.decimal_mark) ? 1 : -1;
    }
    numeric[column] = votes > 0;
  }
  return numeric;
}

bool fits_data(const Probe& probe, const Row& row, const std::vector<bool>& numeric) {
  std::size_t numbers = 0;
  std::size_t misplaced_words = 0;
  for (std::size_t column = 0; column < std::min(row.cells.size(), numeric.size()); ++column) {
    const std::string_view cell = row[column];
    if (cell.empty()) continue;
    // A number with the wrong decimal mark is a fault to report, not a name.
    const bool is_number = parse_sample(cell) || parse_number(cell, ',');
    numbers += is_number ? 1 : 0;
    misplaced_words += !is_number && numeric[column] ? 1 : 0;
  }
  return numbers > misplaced_words || (numbers > 0 && probe.rows.size() == 1);
}

// The numbers in a row, if they only rise or only fall.
std::vector<double> ordered_numbers(const Probe& probe, const Row& row) {
  std::vector<double> numbers;
  for (const std::string_view cell : row.cells) {
    if (const auto number = parse_number(cell, probe.decimal_mark)) numbers.push_back(*number);
    const std::size_t size = numbers.size();
    if (size >= 3 && (numbers[size - 1] - numbers[size - 2]) * (numbers[1] - numbers[0]) <= 0) return {};
  }
  return numbers;
}

bool has_training_names(const Row& row, const ReadOptions& options) {
  if (!options.expected || !options.expected->layout.header) return false;
  auto cell = row.cells.begin();
  for (const Column& column : options.expected->layout.columns) {
    if (column.role != ColumnRole::kSample) continue;
    cell = std::find(cell, row.cells.end(), column.name);
    if (cell == row.cells.end()) return false;
  }
  return true;
}

std::size_t distinct_cells(const Row& row) {
  std::vector<std::string_view> cells = row.cells;
  std::erase(cells, "");
  std::ranges::sort(cells);
  return std::ranges::unique(cells).begin() - cells.begin();
}

bool is_whole(double number) { return number == std::floor(number); }

bool is_mostly_fractions(const Probe& probe, const Row& row) {
  const auto is_fraction = [&](std::string_view cell) {
    return !is_whole(parse_number(cell, probe.decimal_mark).value_or(0));
  };
  return 2 * std::ranges::count_if(row.cells, is_fraction) > std::ssize(row.cells);
}

// A word that other rows or the training file have too.
bool is_class_name(const Probe& probe, const Row& row, std::size_t column, const ReadOptions& options) {
  if (options.expected && find_class(options.expected->classes, row[column])) return true;
  return std::ranges::any_of(probe.rows,
                             [&](const Row& other) { return other[column] == row[column] && other.text != row.text; });
}

// Headers such as "label,0,1,2", "kind,400.5,401,401.5" and "0,1,2,3" look like data at first.
bool is_numbered_header(const Probe& probe, const Row& row, const Row& next, const ReadOptions& options) {
  constexpr std::size_t kBeyondChance = 10;
  if (has_training_names(row, options)) return true;
  const std::vector<double> numbers = ordered_numbers(probe, row);
  if (numbers.size() < 2) return false;
  bool has_words = row[0].empty();
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::string_view cell = row[column];
    if (is_gap(cell) || parse_number(cell, probe.decimal_mark)) continue;
    if (is_class_name(probe, row, column, options)) return false;
    // Alone, "y" or "t" may as well be a class.
    const bool telling = hint_of(cell) != NameHint::kNone && (cell.size() > 1 || numbers.size() > 4);
    if (telling || cell == options.label_column) return true;
    has_words = true;
  }
  if (numbers.size() < 3 || !ordered_numbers(probe, next).empty()) return false;
  const bool counts = std::ranges::all_of(numbers, is_whole) && (numbers.front() == 0 || numbers.front() == 1) &&
                      numbers.back() - numbers.front() + 1 == static_cast<double>(numbers.size());
  return numbers.size() >= kBeyondChance ? counts || has_words : counts && is_mostly_fractions(probe, next);
}

std::size_t first_data_row(const Probe& probe, const ReadOptions& options) {
  constexpr std::size_t kWidestTitle = 3;
  const std::vector<bool> numeric = numeric_columns(probe);
  std::size_t first = 0;
  std::size_t widest_words = 0;
  std::size_t widest_data = 0;
  for (std::size_t index = 0; index < std::min(probe.rows.size(), kMaxTitleRows); ++index) {
    const Row& row = probe.rows[index];
    const std::size_t width = row.cells.size();
    // A title such as "rate,100" passes for data, until a wider header follows it.
    const bool may_head = index == first || (width > widest_data && widest_data <= kWidestTitle);
    // Below a header, numbers are data, however faulty their row.
    const bool headed = width <= widest_words && std::ranges::any_of(row.cells, [&](std::string_view cell) {
                          return parse_number(cell, probe.decimal_mark).has_value();
                        });
    const bool has_next = index + 1 < probe.rows.size();
    if (may_head && !headed &&
        (!fits_data(probe, row, numeric) ||
         (has_next && is_numbered_header(probe, row, probe.rows[index + 1], options)))) {
      first = index + 1;
      widest_data = 0;
      if (distinct_cells(row) + 1 >= width) widest_words = std::max(widest_words, width);
    } else {
      widest_data = std::max(widest_data, width);
    }
  }
  return first;
}

// Among titles above it and units below it, the header is the row that says the most.
const Row* find_header(const Probe& probe, std::size_t first_data, bool required) {
  const Row* header = nullptr;
  const std::size_t width = probe.rows[first_data].cells.size();
  std::size_t most = 0;
  for (std::size_t index = 0; index < first_data; ++index) {
    const Row& row = probe.rows[index];
    const std::size_t distinct = distinct_cells(row);
    const bool wide_enough = required || (row.cells.size() + 1 >= width && (distinct > 1 || width == 1));
    if (wide_enough && std::min(distinct, width) > most)
      std::tie(header, most) = std::pair(&row, std::min(distinct, width));
  }
  return header;
}

// R leaves the column of row names out of the header.
void name_row_names(Probe& probe) {
  if (probe.rows.front().cells.size() != probe.names.size() + 1) return;
  const Profile first = profile_of(probe, 0);
  if (first.is_unique() && first.wholes == first.rows && first.least == 1) probe.names.insert(probe.names.begin(), "");
}

}  // namespace

void take_header(Probe& probe, const ReadOptions& options, FileLayout& layout) {
  std::size_t first_data = first_data_row(probe, options);
  if (options.header) {
    const std::vector<bool> numeric = numeric_columns(probe);
    const bool numbered = first_data > 0 && fits_data(probe, probe.rows[first_data - 1], numeric);
    if (*options.header && first_data == 0) first_data = 1;
    if (!*options.header && numbered) --first_data;
  }
  if (first_data == probe.rows.size()) {
    probe.source.fail(probe.rows.back().line, "no row of numbers follows {}", cited(probe.rows.back().text));
  }
  const Row* header = options.header == false ? nullptr : find_header(probe, first_data, options.header.has_value());
  if (header != nullptr) {
    if (!is_utf8(header->text)) probe.source.fail(header->line, "the header is not UTF-8; save the file as UTF-8");
    probe.names.assign(header->cells.begin(), header->cells.end());
    probe.header_line = header->line;
  }
  for (std::size_t index = 0; index < first_data; ++index) {
    const Row& row = probe.rows[index];
    if (&row != header && layout.notes.size() < 3) {
      layout.notes.push_back(fmt::format("line {} is skipped, as it holds no signal: {}", row.line, cited(row.text)));
    } else if (&row == header && !options.header && parse_number(row[row.cells.size() / 2], probe.decimal_mark)) {
      layout.notes.push_back(fmt::format("line {} is read as the header; --no-header makes it a signal", row.line));
    }
  }
  for (std::size_t index = 0; index < first_data; ++index) probe.rows.pop_front();
  if (!probe.names.empty()) name_row_names(probe);
}

}  // namespace evopulse
