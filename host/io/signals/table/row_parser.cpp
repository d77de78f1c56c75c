#include "host/io/signals/table/row_parser.hpp"

#include <algorithm>
#include <map>

#include "host/io/signals/cells.hpp"

namespace evopulse {

RowParser::RowParser(const Table& table, std::vector<std::size_t> columns)
    : table_(table), columns_(std::move(columns)) {
  const FileLayout& layout = table.layout;
  const std::size_t width = layout.columns.size();
  samples_last_ =
      !layout.row_per_sample && columns_.front() + columns_.size() == width && std::ranges::is_sorted(columns_);
  open_ended_ = samples_last_ && !layout.header;

  std::map<std::size_t, std::size_t> rows_by_width;
  for (const Row& row : table.probe.rows) ++rows_by_width[row.width];
  const auto [usual, usual_rows] =
      *std::ranges::max_element(rows_by_width, {}, [](const auto& entry) { return entry.second; });
  // One odd row among many is damage; more are signals of different lengths.
  const std::size_t rows = table.probe.rows.size();
  const bool ragged = samples_last_ && layout.format == "table" && rows - usual_rows > (rows < 5 ? 0 : 1);
  narrowest_ = ragged ? 0 : std::min(usual, width);
  if (!samples_last_ || layout.format != "table") narrowest_ = std::max(narrowest_, std::ranges::max(columns_) + 1);
  widest_ = layout.header ? width : (ragged ? kMaxColumns : usual);
}

std::span<float> RowParser::parse(const Row& row) {
  check_width(row);
  while (open_ended_ && columns_.back() + 1 < row.cells.size()) columns_.push_back(columns_.back() + 1);
  const std::size_t in_row = row.width - std::min(row.width, columns_.front());
  values_.resize(samples_last_ ? std::min(columns_.size(), in_row) : columns_.size());
  const char decimal_mark = table_.layout.decimal_mark;
  for (std::size_t index = 0; index < values_.size(); ++index) {
    const std::string_view cell = row[columns_[index]];
    const auto sample = parse_sample(cell, decimal_mark);
    if (!sample) {
      table_.probe.source.fail(row.line, "{}: {}", table_.probe.describe(columns_[index]),
                               sample_fault(cell, decimal_mark));
    }
    values_[index] = *sample;
  }
  return values_;
}

void RowParser::check_width(const Row& row) const {
  const FileLayout& layout = table_.layout;
  const std::size_t widest = open_ended_ ? widest_ : std::min(widest_, layout.columns.size());
  if (row.cells.size() > widest) {
    table_.probe.source.fail(row.line, "the row has {} cells, but {} {}{}", row.cells.size(),
                             layout.header ? "the header has" : "the others have", widest,
                             layout.delimiter == ',' ? "; a cell that holds a comma needs quotes" : "");
  }
  if (row.width < narrowest_) {
    table_.probe.source.fail(row.line, "the row has {} cells, but needs {}; pad shorter signals with NaN", row.width,
                             narrowest_);
  }
}

}  // namespace evopulse
