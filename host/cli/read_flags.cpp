#include "host/cli/read_flags.hpp"

#include <fmt/format.h>

#include <evopulse/error.hpp>

#include "host/io/signals/cells.hpp"

namespace evopulse::cli {
namespace {

std::size_t row_count(const std::optional<std::int64_t>& rows, const char* flag) {
  if (rows && (*rows < 1 || *rows > static_cast<std::int64_t>(kMaxSignalLength))) {
    throw InputError(fmt::format("{} must be from 1 to {}, not {}", flag, kMaxSignalLength, *rows));
  }
  return rows.value_or(0);
}

}  // namespace

void ReadFlags::add_to(Command& command) {
  command.section("Reading signals (a COLUMN is a name, a number from 1, first or last)");
  command.option("--label-column", options_.label_column, "Where the labels are, or none; found if not given",
                 "COLUMN");
  command.option("--ignore-columns", ignore_columns_, "Columns to leave out, such as id,notes or 2-5", "COLUMNS");
  command.flag("--keep-columns", options_.keep_columns,
               "Columns that look like ids, times or a log's channels are samples");
  command.option("--group-column", options_.group_column, "Rows that --validation keeps together", "COLUMN");
  command.option("--recording-column", options_.recording_column, "Each row is a sample of the recording named here",
                 "COLUMN");
  command.option("--time-column", options_.time_column, "Each row is a sample, taken at this time", "COLUMN");
  command.option("--window", window_, "Each row is a sample: cut recordings into signals of N rows", "N");
  command.option("--stride", stride_, "Rows from one window's start to the next; a whole window if not given", "N");
  command.flag("--header", header_, "The first row names the columns");
  command.flag("--no-header", no_header_, "No row names the columns");
  command.option("--decimal-mark", decimal_mark_, "'.' or ','; found if not given", "MARK");
  command.option("--labels", labels_file_, "A label for each signal, as .npy or as lines of text", "FILE");
}

ReadOptions ReadFlags::options() const {
  ReadOptions options = options_;
  for (std::string_view list : ignore_columns_) {
    while (!list.empty()) options.ignore_columns.emplace_back(trimmed(take_until(list, ',')));
  }
  options.window = row_count(window_, "--window");
  options.stride = row_count(stride_, "--stride");
  if (header_ && no_header_) throw InputError("give --header or --no-header, not both");
  if (header_ || no_header_) options.header = header_;
  if (decimal_mark_.size() > 1) throw InputError("--decimal-mark must be '.' or ','");
  options.decimal_mark = decimal_mark_.c_str()[0];
  options.labels_file = labels_file_;
  return options;
}

void say_notes(const OutputFlags& output, const std::string& path, const FileLayout& layout) {
  for (const std::string& note : layout.notes) output.say(fmt::format("{}: {}", path, note));
}

}  // namespace evopulse::cli
