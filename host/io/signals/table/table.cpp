#include "host/io/signals/table/table.hpp"

#include <algorithm>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/readers.hpp"
#include "host/io/signals/table/recordings.hpp"
#include "host/io/signals/table/row_parser.hpp"

namespace evopulse {
namespace {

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
