#include "host/io/signals/table/recordings.hpp"

#include <algorithm>

#include "host/io/signals/cells.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kFewestLoggedRows = 10;

std::string_view cell_of(const Row& row, std::optional<std::size_t> column) { return column ? row[*column] : ""; }

// Other ways to write a date do not sort as text.
bool is_iso_date(std::string_view text) {
  return text.size() >= 10 && text[4] == '-' && text[7] == '-' && is_digit(text[0]);
}

bool is_earlier(std::string_view time, std::string_view before, char decimal_mark) {
  if (is_iso_date(time)) return is_iso_date(before) && time.size() == before.size() && time < before;
  const auto now = parse_number(time, decimal_mark);
  const auto then = parse_number(before, decimal_mark);
  return now && then && *now < *then;
}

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

// Returns whether the file is a logger's. Ignoring the column that suggests so says that it is not.
bool take_as_logger(const Table& table, std::span<const std::size_t> unwanted, bool few_channels) {
  const auto label = table.find(ColumnRole::kLabel);
  if (label && !profile_of(table.probe, *label).comes_in_runs()) return false;
  LoggerSigns signs = logger_signs(table);
  if (!signs.time && (signs.ids.empty() || !few_channels)) return false;
  const std::size_t sign = signs.time ? *signs.time : signs.ids.front();
  const auto is_unwanted = [&](std::size_t column) { return std::ranges::count(unwanted, column) > 0; };
  if (is_unwanted(sign)) return false;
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

}  // namespace

void recognise_logger(const Table& table, std::span<const std::size_t> unwanted) {
  const std::vector<std::size_t> channels = table.all(ColumnRole::kSample);
  const bool named_like_samples = !may_name_channel(table.layout.columns[channels.back()].name);
  if (table.layout.row_per_sample || channels.size() > (named_like_samples ? 6U : 64U)) return;
  if (take_as_logger(table, unwanted, channels.size() <= 3)) return;
  if (named_like_samples || table.probe.rows.size() < kFewestLoggedRows) return;
  table.layout.notes.push_back(fmt::format(
      "each row is read as a signal of length {}; if a row is one sample, give --recording-column or --window",
      channels.size()));
}

Recordings::Recordings(const Table& table, Collector& signals)
    : table_(table),
      signals_(signals),
      label_column_(table.options.label_column == "none" ? std::nullopt : table.find(ColumnRole::kLabel)),
      group_column_(table.find(ColumnRole::kGroup)),
      recording_column_(table.find(ColumnRole::kRecording)),
      time_column_(table.find(ColumnRole::kTime)) {}

void Recordings::add(const Row& row, std::span<const float> values) {
  const FileLayout& layout = table_.layout;
  const std::string_view label = cell_of(row, label_column_);
  channels_ = values.size();
  if (seen_.empty() || cell_of(row, recording_column_) != recording_ || cell_of(row, group_column_) != group_) {
    start_recording(row);
    label_ = label;
  } else if (!same_label(label, label_)) {
    if (layout.window == 0) {
      table_.probe.source.fail(row.line,
                               "the label changes from {} to {} within a recording; give --recording-column, "
                               "or --window to cut it up",
                               cited(label_), cited(label));
    }
    end_stretch();
    label_ = label;
    time_.clear();
  }
  check_time(row);
  if (rows_to_skip_ > 0) {
    --rows_to_skip_;
    return;
  }
  if (rows_.empty()) line_ = row.line;
  rows_.insert(rows_.end(), values.begin(), values.end());
  const std::size_t length = rows_.size() / channels_;
  if (const std::string fault = shape_fault(channels_, length); !fault.empty()) {
    table_.probe.source.fail(row.line, "{}; cut it up with --window", fault);
  }
  if (length != layout.window) return;
  emit();
  const std::size_t dropped = std::min(layout.stride, length);
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(dropped * channels_));
  rows_to_skip_ = layout.stride - dropped;
  line_ += dropped;
}

void Recordings::start_recording(const Row& row) {
  if (!seen_.empty()) end_stretch();
  recording_ = cell_of(row, recording_column_);
  group_ = cell_of(row, group_column_);
  time_.clear();
  if (recording_column_ && recording_.empty()) table_.probe.source.fail(row.line, "the row names no recording");
  const bool is_new = seen_.insert(group_ + '\n' + recording_).second;
  if (!is_new && recording_column_ && table_.layout.window == 0) {
    table_.probe.source.fail(row.line,
                             "the rows of recording {} are not together; sort the file by recording, then by "
                             "time, or name the subject with --group-column",
                             cited(recording_));
  }
}

void Recordings::check_time(const Row& row) {
  if (!time_column_) return;
  const std::string_view time = row[*time_column_];
  if (is_earlier(time, time_, table_.layout.decimal_mark)) {
    table_.probe.source.fail(row.line,
                             "the time goes back from {} to {}; sort the rows, or give --recording-column if "
                             "a new recording starts here",
                             cited(time_), cited(time));
  }
  time_ = time;
}

void Recordings::emit() {
  const std::size_t length = rows_.size() / channels_;
  signal_.resize(rows_.size());
  for (std::size_t sample = 0; sample < length; ++sample) {
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      signal_[(channel * length) + sample] = rows_[(sample * channels_) + channel];
    }
  }
  // Windows of one recording resemble each other, so a split must not part them.
  const std::string group = group_column_ ? group_ : (recording_column_ ? recording_ : std::to_string(stretch_));
  SignalTags tags{.line = line_};
  if (label_column_) tags.label = label_;
  if (group_column_ || table_.layout.window > 0) tags.group = group;
  signals_.add(signal_, channels_, tags);
}

void Recordings::end_stretch() {
  if (table_.layout.window == 0) emit();
  short_stretches_ += signals_.count() == count_before_stretch_ ? 1 : 0;
  count_before_stretch_ = signals_.count();
  rows_.clear();
  rows_to_skip_ = 0;
  ++stretch_;
}

void Recordings::finish() {
  end_stretch();
  const std::size_t window = table_.layout.window;
  if (signals_.count() == 0)
    table_.probe.source.fail(0, "no recording keeps one label for a window of {} rows", window);
  if (short_stretches_ > 0) {
    table_.layout.notes.push_back(
        fmt::format("{} of {} stretches with one recording and label are shorter than the "
                    "window of {} rows, and are left out",
                    short_stretches_, stretch_, window));
  }
}

}  // namespace evopulse
