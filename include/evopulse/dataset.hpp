// Labelled signals, and how they are read from files. docs/data.md describes the formats.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace evopulse {

inline constexpr std::size_t kMaxSignals = 10'000'000;  // held at once; streaming has no limit
inline constexpr std::size_t kMaxSignalLength = 1'000'000;
inline constexpr std::size_t kMaxChannels = 4096;
inline constexpr std::size_t kMaxClasses = 256;

enum class ColumnRole : std::uint8_t { kSample, kLabel, kGroup, kRecording, kTime, kIgnored };

inline constexpr std::array kSpecialRoles{ColumnRole::kLabel, ColumnRole::kGroup, ColumnRole::kRecording,
                                          ColumnRole::kTime, ColumnRole::kIgnored};

// "sample", "label" and so on.
std::string_view role_name(ColumnRole role);

struct Column {
  std::string name;  // empty without a header
  ColumnRole role = ColumnRole::kSample;
};

// What the reader understood of a file.
struct FileLayout {
  std::string format;  // "table", "ts", "arff" or "npy"; empty for signals that came from no file
  char delimiter = 0;  // of a table; ' ' stands for runs of blanks
  char decimal_mark = '.';
  bool header = false;
  bool keep_columns = false;
  bool row_per_sample = false;  // as loggers write: each sample column is a channel
  std::size_t window = 0;       // recordings were cut into windows of this many samples
  std::size_t stride = 0;
  std::vector<Column> columns;     // of a table or a flat ARFF file
  std::vector<std::string> notes;  // choices that the reader made by itself, to be shown to the user
};

// Signals of one or more channels and of any lengths. NaN marks a gap; no sample is infinite.
struct Dataset {
  std::size_t channels = 1;
  std::vector<float> samples;          // signal after signal; within a signal, channel after channel
  std::vector<std::uint64_t> offsets;  // where each signal starts in `samples`
  std::vector<std::uint32_t> lengths;  // samples in each channel of each signal, at least 1
  std::vector<std::string> classes;    // spelled as in the file; numbers by value, then words by their bytes
  std::vector<std::uint32_t> labels;   // each signal's index in `classes`; empty without labels
  std::vector<std::uint32_t> groups;   // signals that share a number stay together in a split; may be empty
  FileLayout layout;

  [[nodiscard]] std::size_t size() const { return lengths.size(); }
  [[nodiscard]] bool labelled() const { return !labels.empty(); }
  [[nodiscard]] std::span<const float> channel(std::size_t signal, std::size_t index = 0) const {
    return {samples.data() + offsets[signal] + (index * lengths[signal]), lengths[signal]};
  }
  // All channels of one signal.
  [[nodiscard]] std::span<const float> signal(std::size_t index) const {
    return {samples.data() + offsets[index], channels * lengths[index]};
  }
};

// What a training set looked like. A model stores it, and later files are held to it, so that no column shifts.
struct Schema {
  std::size_t channels = 1;
  std::size_t length = 0;  // 0: lengths may differ
  std::size_t longest = 0;
  std::vector<std::string> classes;
  FileLayout layout;
};

// A column is given by its name in the header, or by its number counted from 1, or as "first" or "last".
struct ReadOptions {
  std::string label_column;                 // empty: find it; "none": the file has no labels
  std::vector<std::string> ignore_columns;  // also ranges of numbers, such as "2-5"
  std::string group_column;
  std::string recording_column;  // this, `time_column` or `window` means that each row is one sample
  std::string time_column;
  std::size_t window = 0;
  std::size_t stride = 0;             // 0: windows do not overlap
  std::optional<bool> header;         // empty: find out
  char decimal_mark = 0;              // 0: find out
  bool keep_columns = false;          // columns that look like ids, times or a log's channels really are samples
  std::filesystem::path labels_file;  // one label for each signal, as .npy or as lines of text
  // With a schema, the result's `classes` start with the schema's, in its order and spelling: a label beyond them is
  // one that training never saw. Signals of another shape are refused, and labels become optional.
  std::optional<Schema> expected;
  bool is_known = false;  // a stored run was trained on this file, so nothing is refused for its looks alone
};

// Reads a table (UCR or CSV), .ts, .arff or .npy file, recognised by its content. Throws InputError.
Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options = {});

// The same in bounded memory: hands over chunks of about `chunk_samples` samples, in the file's order.
// A class keeps its index from chunk to chunk, so new classes are listed as they appear.
void stream_dataset(const std::filesystem::path& path, const ReadOptions& options,
                    const std::function<void(Dataset&& chunk)>& consume, std::size_t chunk_samples = 1U << 20U);

// Appends a signal: `data.channels` runs of equal length, one after another. Throws InputError past a limit.
void add_signal(Dataset& data, std::span<const float> samples);

// Sets `classes` and `labels` from one label for each signal.
void set_labels(Dataset& data, std::span<const std::string> labels);

Schema schema_of(const Dataset& training);

// The number that a label spells, if it is one.
std::optional<double> label_value(std::string_view label);

// "1", "+1.0" and "1.0000000e+00" are one label; "01A" equals only itself.
bool same_label(std::string_view a, std::string_view b);
std::optional<std::size_t> find_class(std::span<const std::string> classes, std::string_view label);
std::vector<std::size_t> class_counts(const Dataset& data);

// Throws InputError, naming `source`, unless the signals have labels of at least two classes.
void require_trainable(const Dataset& data, std::string_view source);

// Changes when a sample, length, label or group does, whatever the file's format.
std::uint64_t fingerprint(const Dataset& data);

// The given signals, in the given order, with the same `classes`.
Dataset subset(const Dataset& data, std::span<const std::size_t> signals);

struct Split {
  Dataset training;
  Dataset validation;
};

// Holds out about `fraction` of each class, drawn by `seed`. A group stays whole, every class keeps a training
// signal, and both parts keep the order of `data`. Throws InputError if nothing can be held out.
Split hold_out(const Dataset& data, double fraction, std::uint64_t seed);

}  // namespace evopulse
