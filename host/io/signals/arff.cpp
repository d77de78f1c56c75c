// Weka's ARFF: a table whose attributes name the columns, or one relational attribute that holds all the channels.
#include "host/io/signals/channel_buffer.hpp"
#include "host/io/signals/readers.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

struct Attributes {
  std::vector<std::string> names;  // those outside a relational attribute, and that one itself
  std::optional<std::size_t> last_nominal;
  std::optional<std::size_t> relational;
};

Attributes read_attributes(ByteSource& source) {
  Attributes attributes;
  bool nested = false;
  while (auto line = next_statement(source)) {
    const std::string tag = lower_case(take_word(*line));
    if (tag == "@data") return attributes;
    if (!tag.starts_with('@')) source.fail(source.line_number(), "expected @attribute or @data, not {}", cited(tag));
    if (tag == "@end") nested = false;
    if (tag != "@attribute" || nested) continue;
    const std::size_t index = attributes.names.size();
    if (index == kMaxColumns) source.fail(source.line_number(), "{}", shape_fault(1, index));
    attributes.names.emplace_back(take_word(*line));
    if (!is_utf8(attributes.names.back()))
      source.fail(source.line_number(), "the name is not UTF-8; save the file as UTF-8");
    const std::string type = lower_case(trimmed(*line));
    if (type.starts_with('{')) attributes.last_nominal = index;
    if (type.starts_with("relational")) {
      if (attributes.relational) source.fail(source.line_number(), "only one relational attribute can be read");
      attributes.relational = index;
      nested = true;
    }
  }
  source.fail(0, "the ARFF file has no @data line");
}

void read_relational(RowReader& rows, const Attributes& attributes, Collector& signals) {
  constexpr std::string_view kChannelBreak = "\\n";
  ChannelBuffer buffer(rows.source());
  for (Row row; rows.next(row);) {
    if (row.cells.size() != attributes.names.size()) {
      rows.source().fail(row.line, "the row has {} values for {} attributes", row.cells.size(),
                         attributes.names.size());
    }
    buffer.clear();
    for (std::string_view rest = row.cells[*attributes.relational]; !rest.empty();) {
      const std::string_view channel = rest.substr(0, rest.find(kChannelBreak));
      buffer.add_channel(channel);
      rest.remove_prefix(std::min(channel.size() + kChannelBreak.size(), rest.size()));
    }
    if (buffer.length() == 0) rows.source().fail(row.line, "the signal has no samples");
    SignalTags tags{.line = row.line};
    if (attributes.last_nominal) tags.label = row.cells[*attributes.last_nominal];
    signals.add_padded(buffer.samples(), buffer.channels(), tags);
  }
}

}  // namespace

void read_arff(ByteSource& source, const ReadOptions& options, Collector& signals) {
  signals.layout().format = "arff";
  Attributes attributes = read_attributes(source);
  if (attributes.names.empty()) source.fail(source.line_number(), "no @attribute comes before @data");
  RowReader rows(source, {.delimiter = ',', .arff = true});
  if (attributes.relational) {
    refuse_column_options(source, options);
    return read_relational(rows, attributes, signals);
  }
  Probe probe{.source = source, .rows = read_first_rows(rows), .names = std::move(attributes.names)};
  probe.declared_label = attributes.last_nominal;
  read_rows(rows, probe, options, signals);
}

}  // namespace evopulse
