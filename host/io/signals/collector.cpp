#include "host/io/signals/collector.hpp"

#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/readers.hpp"

namespace evopulse {
namespace {

// Narrower than `is_gap`, since "NA" may well name a class.
bool is_no_label(std::string_view label) {
  return label.empty() || label == "?" || (label.size() == 3 && lower_case(label) == "nan");
}

// Without what people vary when they type a label.
std::string loosely(std::string_view label) {
  std::string loose = lower_case(label.ends_with('.') ? label.substr(0, label.size() - 1) : label);
  std::erase_if(loose, is_blank);
  return loose;
}

std::size_t unpadded_length(std::span<const float> samples, std::size_t length) {
  std::size_t longest = 0;
  for (std::size_t start = 0; start < samples.size(); start += length) {
    std::size_t end = length;
    while (end > longest && std::isnan(samples[start + end - 1])) --end;
    longest = end;
  }
  return longest;
}

}  // namespace

Collector::Collector(const ByteSource& source, const ReadOptions& options, std::size_t chunk_samples, Consumer consume)
    : source_(source), options_(options), chunk_samples_(chunk_samples), consume_(std::move(consume)) {
  if (options.expected) classes_ = options.expected->classes;
  if (!options.labels_file.empty()) separate_labels_ = read_label_list(options.labels_file);
}

void Collector::check_shape(std::size_t channels, std::size_t length, std::size_t line) const {
  if (const std::string fault = shape_fault(channels, length); !fault.empty()) source_.fail(line, "{}", fault);
  if (count_ > 0 && channels != channels_) {
    source_.fail(line, "the signal has {} channels, but those before it have {}", channels, channels_);
  }
  const auto& expected = options_.expected;
  if (expected && channels != expected->channels) {
    source_.fail(line, "the signal has {} channels, but the training signals have {}", channels, expected->channels);
  }
  if (expected && expected->length != 0 && length != expected->length) {
    source_.fail(line, "the signal has {} samples, but the training signals all have {}", length, expected->length);
  }
}

void Collector::add(std::span<const float> samples, std::size_t channels, const SignalTags& tags) {
  if (std::ranges::all_of(samples, [](float sample) { return std::isnan(sample); })) {
    source_.fail(tags.line, "signal {} has no samples, only gaps", count_ + 1);
  }
  check_shape(channels, samples.size() / channels, tags.line);
  // The last chunk is never empty, so that the notes made at the end reach the consumer.
  if (chunk_.size() > 0 && chunk_.samples.size() + samples.size() > chunk_samples_) hand_over();
  chunk_.channels = channels_ = channels;
  add_signal(chunk_, samples);
  add_label(tags);
  if (tags.group) {
    chunk_.groups.push_back(groups_.try_emplace(std::string(*tags.group), groups_.size()).first->second);
  }
  ++count_;
}

void Collector::add_padded(std::span<float> samples, std::size_t channels, const SignalTags& tags) {
  const std::size_t padded = samples.size() / channels;
  std::size_t length = unpadded_length(samples, padded);
  if (const auto& expected = options_.expected; expected && length < expected->length && expected->length <= padded) {
    length = expected->length;
    ++filled_up_;
  }
  for (std::size_t channel = 1; channel < channels && length < padded; ++channel) {
    std::ranges::copy(samples.subspan(channel * padded, length), samples.data() + (channel * length));
  }
  add(samples.first(channels * length), channels, tags);
}

void Collector::add_label(const SignalTags& tags) {
  // Signals to predict may leave the place for their labels blank.
  if (count_ == 0) labels_blank_ = options_.expected && tags.label && is_no_label(*tags.label);
  if (!options_.labels_file.empty()) {
    if (count_ == separate_labels_.size()) {
      source_.fail(tags.line, "there are more signals than the {} labels in {}", count_, options_.labels_file.string());
    }
    chunk_.labels.push_back(class_of(separate_labels_[count_], tags.line));
  } else if (tags.label && options_.label_column != "none") {
    if (labels_blank_ && is_no_label(*tags.label)) return;
    if (labels_blank_) source_.fail(tags.line, "signal {} has a label, but the first has none", count_ + 1);
    chunk_.labels.push_back(class_of(*tags.label, tags.line));
  }
}

std::uint32_t Collector::class_of(std::string_view label, std::size_t line) {
  new_class_line_ = 0;
  if (const auto known = spellings_.find(label); known != spellings_.end()) return known->second;
  if (is_no_label(label)) source_.fail(line, "signal {} has no label", count_ + 1);
  if (const std::string fault = label_fault(label); !fault.empty()) source_.fail(line, "{}", fault);
  const std::size_t index = find_class(classes_, label).value_or(classes_.size());
  if (index == classes_.size()) {
    if (index == kMaxClasses + (options_.expected ? options_.expected->classes.size() : 0)) {
      source_.fail(line,
                   "the label {} is one more than the limit of {} classes; if these are ids or regression "
                   "targets, see --label-column",
                   cited(label), kMaxClasses);
    }
    const auto twin = std::ranges::find(classes_, loosely(label), loosely);
    if (twin != classes_.end()) {
      layout_.notes.push_back(
          fmt::format("{} on line {} and {} count as different classes", cited(label), line, cited(*twin)));
    }
    classes_.emplace_back(label);
    new_class_line_ = line;
  }
  return spellings_.emplace(label, index).first->second;
}

void Collector::hand_over() {
  chunk_.classes = classes_;
  chunk_.layout = layout_;
  const std::size_t size = chunk_.samples.size();
  consume_(std::exchange(chunk_, {}));
  chunk_.samples.reserve(size);
}

void Collector::finish() {
  if (count_ == 0) source_.fail(0, "it holds no signals");
  if (count_ < separate_labels_.size()) {
    source_.fail(0, "it holds {} signals, but {} has {} labels", count_, options_.labels_file.string(),
                 separate_labels_.size());
  }
  if (new_class_line_ != 0 && is_one_of(loosely(classes_.back()), "total totals grandtotal sum mean average")) {
    source_.fail(new_class_line_, "the last row, {}, looks like a summary and not a signal; remove it",
                 cited(classes_.back()));
  }
  if (filled_up_ > 0) {
    layout_.notes.push_back(fmt::format("{} signals end early; the rest of the {} samples are read as gaps", filled_up_,
                                        options_.expected->length));
  }
  hand_over();
}

}  // namespace evopulse
