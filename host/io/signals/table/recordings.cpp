#include "host/io/signals/table/recordings.hpp"

#include <algorithm>

#include "host/io/signals/cells.hpp"

namespace evopulse {
namespace {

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

}  // namespace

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
