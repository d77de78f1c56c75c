// Tells a log, in which each row is one sample, from a table of short signals.
#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kFewestLoggedRows = 10;
constexpr std::size_t kFewChannels = 3;
constexpr std::size_t kMostNamelessChannels = 14;  // the UCR archive's shortest signals have 15 samples

// The columns left out that a logger would have: one of times, and ids that last for several rows.
struct LoggerSigns {
  std::optional<std::size_t> time;
  std::vector<std::size_t> ids;
};

LoggerSigns logger_signs(const Table& table) {
  LoggerSigns signs;
  for (const std::size_t column : table.all(ColumnRole::kIgnored)) {
    const Profile profile = profile_of(table.probe, column);
    const std::string& name = table.layout.columns[column].name;
    const bool steps = is_one_of(lower_case(name), "sample index") && !profile.is_unique();
    const bool is_time = hint_of(name) == NameHint::kTime || profile.is_clock() || steps;
    if (!profile.comes_in_runs() && is_time) signs.time = column;
    if (profile.comes_in_runs() && hint_of(name) == NameHint::kId) signs.ids.push_back(column);
  }
  return signs;
}

// Returns whether its times or ids settle what the file is. Ignoring them says that it is no log.
bool take_as_logger(const Table& table, std::span<const std::size_t> unwanted, bool few_channels) {
  LoggerSigns signs = logger_signs(table);
  if (!signs.time && (signs.ids.empty() || !few_channels)) return false;
  const std::size_t sign = signs.time ? *signs.time : signs.ids.front();
  const auto is_unwanted = [&](std::size_t column) { return std::ranges::count(unwanted, column) > 0; };
  if (is_unwanted(sign)) return true;
  std::erase_if(signs.ids, is_unwanted);
  if (signs.time && signs.ids.size() == 1) {
    table.layout.row_per_sample = true;
    table.decide(signs.ids.front(), ColumnRole::kRecording, "names the recordings, and each row is one sample");
    table.decide(sign, ColumnRole::kTime, "holds the times");
    return true;
  }
  if (table.probe.rows.size() < kFewestLoggedRows) return false;
  table.fail(
      "each row looks like one sample; give --recording-column or --window, or --ignore-columns {} if each row is a "
      "signal",
      sign + 1);
}

// A column's numbers, with 0 for the gaps.
std::vector<double> numbers_in(const Probe& probe, std::size_t column) {
  std::vector<double> numbers;
  numbers.reserve(probe.rows.size());
  for (const Row& row : probe.rows) numbers.push_back(parse_number(row[column], probe.decimal_mark).value_or(0));
  return numbers;
}

// The correlation of each number with the next, about the mean of its run of rows with one label.
double serial_correlation(const Table& table, std::size_t label, std::vector<double> numbers) {
  const auto& rows = table.probe.rows;
  double products = 0;
  double squares = 0;
  for (std::size_t first = 0, end = 0; first < numbers.size(); first = end) {
    double sum = 0;
    for (; end < numbers.size() && rows[end][label] == rows[first][label]; ++end) sum += numbers[end] - numbers[first];
    const double mean = numbers[first] + (sum / static_cast<double>(end - first));
    for (std::size_t row = first; row < end; ++row) {
      numbers[row] -= mean;
      squares += numbers[row] * numbers[row];
      products += row > first ? numbers[row] * numbers[row - 1] : 0;
    }
  }
  return squares > 0 ? products / squares : 0;
}

// Separate signals do not follow on from each other, and where they drift, each is still smoother along its row.
bool runs_down_columns(const Table& table, std::size_t label, std::span<const std::size_t> channels) {
  constexpr double kLeastCorrelation = 0.2;
  const double beyond_chance =
      std::max(kLeastCorrelation, 3.5 / std::sqrt(static_cast<double>(table.probe.rows.size())));
  std::size_t following = 0;
  double down = 0;
  double along = 0;
  std::vector<double> left;
  for (const std::size_t column : channels) {
    std::vector<double> numbers = numbers_in(table.probe, column);
    following += serial_correlation(table, label, numbers) > beyond_chance ? 1 : 0;
    for (std::size_t row = 1; row < left.size(); ++row) {
      down += std::abs(numbers[row] - numbers[row - 1]);
      along += std::abs(numbers[row] - left[row]);
    }
    left = std::move(numbers);
  }
  return 2 * following >= channels.size() && down <= along;
}

}  // namespace

void doubt_bare_log(const Table& table) {
  constexpr std::size_t kManyRows = 100;
  const std::vector<std::size_t> channels = table.all(ColumnRole::kSample);
  const std::size_t rows = table.probe.rows.size();
  const auto label = table.find(ColumnRole::kLabel);
  // With any other column, --keep-columns would change the samples, and so could not overrule this.
  const bool is_bare = label && channels.size() + 1 == table.layout.columns.size();
  const bool is_tall = channels.size() <= kFewChannels && rows >= kManyRows;
  if (is_bare && table.has_doubts() && !table.options.expected &&
      (is_tall || runs_down_columns(table, *label, channels))) {
    table.fail(
        "{}, as in a log with a row for each sample; give --window or --recording-column, or --keep-columns if each "
        "row is a signal of length {}",
        is_tall ? "the rows are short and their labels last long" : "each row follows on from the last",
        channels.size());
  }
  if (table.layout.keep_columns || rows < (table.layout.header ? kFewestLoggedRows : kManyRows)) return;
  table.layout.notes.push_back(fmt::format(
      "each row is read as a signal of length {}; if a row is one sample, give --recording-column or --window",
      channels.size()));
}

bool recognise_logger(const Table& table, std::span<const std::size_t> unwanted) {
  const auto label = table.find(ColumnRole::kLabel);
  if (table.layout.row_per_sample || (label && !profile_of(table.probe, *label).comes_in_runs())) return false;
  const std::vector<std::size_t> channels = table.all(ColumnRole::kSample);
  const bool named_like_channels = may_name_channel(table.layout.columns[channels.back()].name);
  const bool may_have_signs = channels.size() <= (named_like_channels ? 64U : 6U);
  if (may_have_signs && take_as_logger(table, unwanted, channels.size() <= kFewChannels)) return false;
  return table.layout.header ? named_like_channels && may_have_signs : channels.size() <= kMostNamelessChannels;
}

}  // namespace evopulse
