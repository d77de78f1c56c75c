// A table is read in steps: rows.cpp splits it, header.cpp finds where the data start, roles.cpp says what each column
// is for, and table.cpp or recordings.cpp turns the rows into signals.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <evopulse/dataset.hpp>

#include "host/io/signals/collector.hpp"
#include "host/io/signals/table/probe.hpp"

namespace evopulse {

// A table whose columns are being given their roles, which end up in `layout`.
struct Table {
  const Probe& probe;
  const ReadOptions& options;
  FileLayout& layout;

  ColumnRole& role(std::size_t column) const { return layout.columns[column].role; }
  std::vector<std::size_t> all(ColumnRole wanted) const;
  std::optional<std::size_t> find(ColumnRole wanted) const;

  bool seeks_labels() const;

  // Whether to refuse what merely looks like ids, times or a log.
  bool has_doubts() const { return !layout.keep_columns && !options.is_known; }

  // The sample columns near either end, where labels, ids and times stand.
  std::vector<std::size_t> outer_samples() const;

  // Gives a role that the user did not ask for, and says so.
  void decide(std::size_t column, ColumnRole chosen, std::string_view note) const;

  // Throws InputError about the rows in general.
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    probe.source.fail(probe.rows.front().line, "{}", fmt::format(cause, std::forward<Arguments>(arguments)...));
  }
};

// Removes the titles and the header from `probe.rows`, and fills `probe.names`.
void take_header(Probe& probe, const ReadOptions& options, FileLayout& layout);

// Returns the sample columns in the order in which to read them.
std::vector<std::size_t> assign_roles(const Table& table);

// Reads the rows in the probe, and then the rest.
void read_rows(RowReader& reader, Probe& probe, const ReadOptions& options, Collector& signals);

// names.cpp: what a column's name says.
enum class NameHint : std::uint8_t { kNone, kLabel, kPerhapsLabel, kId, kTime, kRemark };
NameHint hint_of(std::string_view name);
bool may_name_channel(std::string_view name);  // "x" and "ch7" may, but "t7" is more likely a sample

// labels.cpp
void find_label_by_name(const Table& table);
void find_label_by_content(const Table& table);

// strays.cpp: ids and times, which must not become samples.
std::vector<std::size_t> set_aside_by_name(const Table& table);  // returns the columns of ids
void set_aside_text(const Table& table);
void refuse_strays(const Table& table);

// One subject's signals would otherwise leak across a split, and windows would run from one subject into the next.
void use_repeating_ids(const Table& table, std::vector<std::size_t> ids);

// loggers.cpp: a logger's file would otherwise pass for many signals, each as long as the logger has channels.
// `unwanted` holds the columns that the user left out. Returns whether it may still be a log, with no times or ids.
bool recognise_logger(const Table& table, std::span<const std::size_t> unwanted);
// Refuses such a file if its numbers behave like a log's.
void doubt_bare_log(const Table& table);

// expected.cpp: holding a table to the training file's columns.
bool shares_names(const Table& table);
std::vector<std::size_t> take_roles_by_name(const Table& table);  // returns the columns that training had as samples
void take_roles_by_place(const Table& table);
std::vector<std::size_t> samples_in_training_order(const Table& table);

}  // namespace evopulse
