#include "host/io/signals/table/table.hpp"

#include <algorithm>
#include <map>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/readers.hpp"
#include "host/io/signals/table/recordings.hpp"

namespace evopulse {
namespace {

// Turns rows into samples, and holds each to the width of the table.
class RowParser {
 public:
  RowParser(const Table& table, std::vector<std::size_t> columns) : table_(table), columns_(std::move(columns)) {
    const std::size_t width = table.layout.columns.size();
    const bool samples_last = columns_.back() + 1 == width && columns_.front() + columns_.size() == width;
    std::map<std::size_t, std::size_t> widths;
    for (const Row& row : table.probe.rows) ++widths[row.width];
    const auto commonest = std::ranges::max_element(widths, {}, [](const auto& entry) { return entry.second; });
    // One odd row among many is damage; more are signals of different lengths.
    const std::size_t odd_rows = table.probe.rows.size() - commonest->second;
    ragged_ = samples_last && !table.layout.row_per_sample && table.layout.format == "table" &&
              odd_rows > (table.probe.rows.size() < 5 ? 0 : 1);
    open_ended_ = samples_last && !table.layout.row_per_sample && !table.layout.header;
    usual_width_ = std::min(commonest->first, width);
    if (table.layout.header && !samples_last) usual_width_ = std::max(usual_width_, columns_.back() + 1);
    widest_ = std::max(commonest->first, width);
    if (!table.layout.header && commonest->first < width && !ragged_) widest_ = commonest->first;
  }

  std::span<float> parse(const Row& row) {
    check_width(row);
    while (open_ended_ && columns_.back() + 1 < row.cells.size()) columns_.push_back(columns_.back() + 1);
    const char decimal_mark = table_.layout.decimal_mark;
    values_.resize(ragged_ ? std::min(columns_.size(), row.width - std::min(row.width, columns_.front()))
                           : columns_.size());
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const auto sample = parse_sample(row[columns_[index]], decimal_mark);
      if (!sample) fail_at(row, columns_[index]);
      values_[index] = *sample;
    }
    return values_;
  }

 private:
  void check_width(const Row& row) const {
    const ByteSource& source = table_.probe.source;
    const std::size_t width = table_.layout.columns.size();
    if (row.cells.size() > width && !open_ended_) {
      source.fail(row.line, "the row has {} cells, but the {} has {}{}", row.cells.size(),
                  table_.layout.header ? "header" : "table", width,
                  table_.layout.delimiter == ',' ? "; a cell that holds a comma needs quotes" : "");
    }
    if (!ragged_ && (row.width < usual_width_ || row.cells.size() > widest_)) {
      source.fail(row.line, "the row has {} cells, but the others have {}; pad shorter signals with NaN", row.width,
                  usual_width_);
    }
  }

  [[noreturn]] void fail_at(const Row& row, std::size_t column) const {
    table_.probe.source.fail(row.line, "{}: {}", table_.probe.describe(column),
                             sample_fault(row[column], table_.layout.decimal_mark));
  }

  const Table& table_;
  std::vector<std::size_t> columns_;
  std::vector<float> values_;
  bool ragged_ = false;
  bool open_ended_ = false;  // a later row may be the longest yet
  std::size_t usual_width_ = 0;
  std::size_t widest_ = 0;
};

template <class Use>
void for_each_row(RowReader& reader, const Probe& probe, const Use& use) {
  const auto use_unless_header = [&](const Row& row) {
    // Files that were joined end to end repeat their header.
    if (probe.header_line == 0 || !std::ranges::equal(row.cells, probe.names)) use(row);
  };
  for (const Row& row : probe.rows) use_unless_header(row);
  for (Row row; reader.next(row);) use_unless_header(row);
}

}  // namespace

void read_rows(RowReader& reader, Probe& probe, const ReadOptions& options, Collector& signals) {
  if (probe.rows.empty()) return;
  FileLayout& layout = signals.layout();
  layout.delimiter = reader.dialect().delimiter;
  layout.decimal_mark = probe.decimal_mark;
  layout.header = !probe.names.empty();
  probe.like_archive = !layout.header && is_blank(layout.delimiter);
  const Table table{probe, options, layout};
  RowParser parser(table, assign_roles(table));

  if (layout.row_per_sample) {
    Recordings recordings(table, signals);
    for_each_row(reader, probe, [&](const Row& row) { recordings.add(row, parser.parse(row)); });
    return recordings.finish();
  }
  const auto label = table.find(ColumnRole::kLabel);
  const auto group = table.find(ColumnRole::kGroup);
  for_each_row(reader, probe, [&](const Row& row) {
    SignalTags tags{.line = row.line};
    if (label) tags.label = row[*label];
    if (group) tags.group = row[*group];
    signals.add_padded(parser.parse(row), 1, tags);
  });
}

void read_table(ByteSource& source, const ReadOptions& options, Collector& signals) {
  signals.layout().format = "table";
  RowReader reader(source, {.delimiter = find_delimiter(source)});
  Probe probe{.source = source, .rows = read_first_rows(reader)};
  if (probe.rows.empty()) return;
  probe.decimal_mark = find_decimal_mark(probe, reader.dialect().delimiter, options);
  take_header(probe, options, signals.layout());
  read_rows(reader, probe, options, signals);
}

}  // namespace evopulse
