#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <evopulse/dataset.hpp>

#include "host/io/signals/byte_source.hpp"

namespace evopulse {

// Where a signal stands in its file, and what the file says about it.
struct SignalTags {
  std::size_t line = 0;
  std::optional<std::string_view> label{};
  std::optional<std::string_view> group{};
};

// Takes signals from the reader of any format, holds them to the limits and to the expected schema, numbers their
// labels and groups, and hands them on in chunks.
class Collector {
 public:
  using Consumer = std::function<void(Dataset&&)>;

  Collector(const ByteSource& source, const ReadOptions& options, std::size_t chunk_samples, Consumer consume);

  FileLayout& layout() { return layout_; }
  std::size_t count() const { return count_; }

  // `samples` holds one channel after another.
  void add(std::span<const float> samples, std::size_t channels, const SignalTags& tags);

  // For formats in which gaps at the end are padding. It may rearrange `samples`.
  void add_padded(std::span<float> samples, std::size_t channels, const SignalTags& tags);

  void finish();

  // Throws unless a signal of this shape is within the limits and as expected.
  void check_shape(std::size_t channels, std::size_t length, std::size_t line) const;

 private:
  void add_label(const SignalTags& tags);
  std::uint32_t class_of(std::string_view label, std::size_t line);
  void hand_over();

  const ByteSource& source_;
  const ReadOptions& options_;
  std::size_t chunk_samples_;
  Consumer consume_;
  FileLayout layout_;
  Dataset chunk_;
  std::size_t count_ = 0;
  std::size_t channels_ = 0;
  std::size_t filled_up_ = 0;
  bool labels_blank_ = false;
  std::size_t new_class_line_ = 0;  // of the latest signal, if it is the first of its class
  std::vector<std::string> separate_labels_;
  std::vector<std::string> classes_;
  std::map<std::string, std::uint32_t, std::less<>> spellings_;
  std::unordered_map<std::string, std::uint32_t> groups_;
};

// Why a signal of this shape is past the limits; empty if it is not.
std::string shape_fault(std::size_t channels, std::size_t length);

// Why a label could not be stored and printed on a line of its own; empty if it can.
std::string label_fault(std::string_view label);

// Puts `classes` in order, after the first `kept`, and renumbers the labels.
void sort_classes(Dataset& data, std::size_t kept = 0);

}  // namespace evopulse
