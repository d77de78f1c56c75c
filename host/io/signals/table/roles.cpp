#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

constexpr std::ptrdiff_t kOuterColumns = 12;

std::optional<std::size_t> column_number(std::string_view text, std::size_t width) {
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || *number < 1 || *number > static_cast<double>(width)) return {};
  return static_cast<std::size_t>(*number) - 1;
}

// A number counts from 1 even where the header numbers the columns in its own way.
std::optional<std::size_t> column_for(const Table& table, std::string_view text, std::string_view option) {
  const std::vector<Column>& columns = table.layout.columns;
  auto named = std::ranges::find(columns, text, &Column::name);
  if (named == columns.end()) {
    named = std::ranges::find(columns, lower_case(text), [](const Column& column) { return lower_case(column.name); });
  }
  const auto numbered = column_number(text, columns.size());
  if (named != columns.end() && !numbered) {
    if (std::ranges::count(columns, named->name, &Column::name) > 1) {
      table.probe.source.fail(table.probe.header_line, "{}: several columns are named {}; give a number", option,
                              cited(text));
    }
    return named - columns.begin();
  }
  if (numbered) return numbered;
  if (text == "first" || text == "last") return text == "first" ? 0 : columns.size() - 1;
  // Options that were meant for the training file may name columns that a later file does without.
  if (table.options.expected && std::ranges::count(table.options.expected->layout.columns, text, &Column::name) > 0)
    return {};
  table.probe.source.fail(table.probe.header_line, "{}: there is no column {}; {}the columns are numbered from 1 to {}",
                          option, cited(text), table.layout.header ? "" : "the file has no header, and ",
                          columns.size());
}

void give_role(const Table& table, std::string_view text, ColumnRole role, std::string_view option) {
  const auto column = text.empty() ? std::nullopt : column_for(table, text, option);
  if (!column) return;
  // A recording is a group by itself.
  if (role == ColumnRole::kGroup && table.role(*column) == ColumnRole::kRecording) return;
  if (table.role(*column) != ColumnRole::kSample && table.role(*column) != role) {
    table.probe.source.fail(0, "{}: another option names {} too", option, table.probe.describe(*column));
  }
  table.role(*column) = role;
}

void ignore_columns(const Table& table, std::string_view text) {
  std::string_view rest = text;
  const auto from = column_number(take_until(rest, '-'), table.layout.columns.size());
  const auto to = column_number(rest, table.layout.columns.size());
  if (!from || !to || *from > *to) return give_role(table, text, ColumnRole::kIgnored, "--ignore-columns");
  for (std::size_t column = *from; column <= *to; ++column) {
    if (table.role(column) == ColumnRole::kSample) table.role(column) = ColumnRole::kIgnored;
  }
}

void apply_options(const Table& table) {
  const ReadOptions& options = table.options;
  if (options.label_column != "none") give_role(table, options.label_column, ColumnRole::kLabel, "--label-column");
  give_role(table, options.recording_column, ColumnRole::kRecording, "--recording-column");
  give_role(table, options.group_column, ColumnRole::kGroup, "--group-column");
  give_role(table, options.time_column, ColumnRole::kTime, "--time-column");
  for (const std::string& text : options.ignore_columns) ignore_columns(table, text);

  const FileLayout trained = options.expected ? options.expected->layout : FileLayout();
  FileLayout& layout = table.layout;
  layout.keep_columns = options.keep_columns || trained.keep_columns;
  layout.window = options.window > 0 ? options.window : trained.window;
  layout.stride = options.stride > 0 ? options.stride : (trained.stride > 0 ? trained.stride : layout.window);
  layout.row_per_sample =
      !options.recording_column.empty() || !options.time_column.empty() || layout.window > 0 || trained.row_per_sample;
}

// For a file with the training file's names. Only the columns that are new need a guess.
std::vector<std::size_t> match_columns(const Table& table) {
  const std::vector<std::size_t> known_samples = take_roles_by_name(table);
  for (const std::size_t column : known_samples) table.role(column) = ColumnRole::kIgnored;
  find_label_by_name(table);
  use_repeating_ids(table, set_aside_by_name(table));
  set_aside_text(table);
  for (const std::size_t column : known_samples) table.role(column) = ColumnRole::kSample;
  return samples_in_training_order(table);
}

std::vector<std::size_t> guess_columns(const Table& table) {
  const auto& expected = table.options.expected;
  const std::vector<std::size_t> unwanted = table.all(ColumnRole::kIgnored);
  // A column named "label" is no sample even when the labels are not wanted.
  find_label_by_name(table);
  const std::vector<std::size_t> ids = set_aside_by_name(table);
  if (expected) take_roles_by_place(table);
  if (!expected && table.seeks_labels()) find_label_by_content(table);
  set_aside_text(table);
  if (!table.find(ColumnRole::kSample)) table.fail("no column is left for the samples");
  const bool may_be_log = (!expected || expected->layout.columns.empty()) && recognise_logger(table, unwanted);
  use_repeating_ids(table, ids);
  if (table.has_doubts()) refuse_strays(table);
  if (may_be_log) doubt_bare_log(table);
  return table.all(ColumnRole::kSample);
}

}  // namespace

bool Table::seeks_labels() const {
  return options.label_column.empty() && options.labels_file.empty() && !find(ColumnRole::kLabel);
}

std::vector<std::size_t> Table::all(ColumnRole wanted) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (role(column) == wanted) columns.push_back(column);
  }
  return columns;
}

std::optional<std::size_t> Table::find(ColumnRole wanted) const {
  const auto found = std::ranges::find(layout.columns, wanted, &Column::role);
  if (found == layout.columns.end()) return std::nullopt;
  return found - layout.columns.begin();
}

std::vector<std::size_t> Table::outer_samples() const {
  std::vector<std::size_t> columns = all(ColumnRole::kSample);
  if (std::ssize(columns) > 2 * kOuterColumns)
    columns.erase(columns.begin() + kOuterColumns, columns.end() - kOuterColumns);
  return columns;
}

void Table::decide(std::size_t column, ColumnRole chosen, std::string_view note) const {
  role(column) = chosen;
  const std::string subject = probe.describe(column) + " ";
  std::erase_if(layout.notes, [&](const std::string& earlier) { return earlier.starts_with(subject); });
  layout.notes.push_back(subject + std::string(note));
}

std::vector<std::size_t> assign_roles(const Table& table) {
  table.layout.columns.resize(table.layout.header ? table.probe.names.size() : table.probe.width());
  for (std::size_t column = 0; column < table.probe.names.size(); ++column) {
    table.layout.columns[column].name = table.probe.names[column];
  }
  apply_options(table);
  return shares_names(table) ? match_columns(table) : guess_columns(table);
}

}  // namespace evopulse
