#include <evopulse/dataset.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include <evopulse/error.hpp>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/collector.hpp"

namespace evopulse {
namespace {

constexpr std::size_t kMaxLabelBytes = 1000;
constexpr std::size_t kMaxSignalSamples = std::size_t{1} << 26U;

}  // namespace

std::string_view role_name(ColumnRole role) {
  constexpr std::array kNames{"sample", "label", "group", "recording", "time", "ignored"};
  return kNames.at(static_cast<std::size_t>(role));
}

std::string shape_fault(std::size_t channels, std::size_t length) {
  if (channels == 0 || length == 0) return "a signal has no samples";
  if (channels > kMaxChannels) return fmt::format("a signal has more than the limit of {} channels", kMaxChannels);
  if (length > kMaxSignalLength)
    return fmt::format("a signal is longer than the limit of {} samples", kMaxSignalLength);
  if (channels * length > kMaxSignalSamples) {
    return fmt::format("a signal's channels together hold more than the limit of {} samples", kMaxSignalSamples);
  }
  return {};
}

std::string label_fault(std::string_view label) {
  if (!is_utf8(label)) return fmt::format("the label {} is not UTF-8; save the file as UTF-8", cited(label));
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\t'; };
  if (label.size() > kMaxLabelBytes || std::ranges::any_of(label, is_control)) {
    return fmt::format("the label {} must be one line of at most {} bytes", cited(label), kMaxLabelBytes);
  }
  return {};
}

void add_signal(Dataset& data, std::span<const float> samples) {
  const std::size_t length = data.channels == 0 ? 0 : samples.size() / data.channels;
  if (const std::string fault = shape_fault(data.channels, length); !fault.empty()) throw InputError(fault);
  if (length * data.channels != samples.size()) {
    throw InputError(fmt::format("{} samples do not make {} equal channels", samples.size(), data.channels));
  }
  if (data.size() == kMaxSignals) throw InputError(fmt::format("there are more than {} signals", kMaxSignals));
  if (std::ranges::any_of(samples, [](float sample) { return std::isinf(sample); })) {
    throw InputError(fmt::format("signal {} has an infinite sample", data.size() + 1));
  }
  data.offsets.push_back(data.samples.size());
  data.lengths.push_back(static_cast<std::uint32_t>(length));
  data.samples.insert(data.samples.end(), samples.begin(), samples.end());
}

// Longer runs of digits are names: a double could not tell them apart.
std::optional<double> label_value(std::string_view label) {
  const auto value = parse_number(label);
  return value && std::abs(*value) < 0x1p53 ? value : std::nullopt;
}

bool same_label(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto value = label_value(a);
  return value && value == label_value(b);
}

std::optional<std::size_t> find_class(std::span<const std::string> classes, std::string_view label) {
  auto found = std::ranges::find(classes, label);
  if (const auto value = found == classes.end() ? label_value(label) : std::nullopt) {
    found = std::ranges::find(classes, value, label_value);
  }
  if (found == classes.end()) return std::nullopt;
  return found - classes.begin();
}

void sort_classes(Dataset& data, std::size_t kept) {
  const std::vector<std::string> unsorted = data.classes;
  std::ranges::sort(std::span(data.classes).subspan(kept), {}, [](const std::string& name) {
    const auto value = label_value(name);
    return std::tuple(!value, value.value_or(0), std::string_view(name));
  });
  std::vector<std::uint32_t> places;
  places.reserve(unsorted.size());
  for (const std::string& name : unsorted)
    places.push_back(std::ranges::find(data.classes, name) - data.classes.begin());
  for (std::uint32_t& label : data.labels) label = places[label];
}

void set_labels(Dataset& data, std::span<const std::string> labels) {
  if (labels.size() != data.size()) {
    throw InputError(fmt::format("there are {} labels for {} signals", labels.size(), data.size()));
  }
  data.classes.clear();
  data.labels.clear();
  std::unordered_map<std::string_view, std::uint32_t> spellings;
  for (const std::string& label : labels) {
    const auto [entry, is_new] = spellings.try_emplace(label);
    if (is_new) entry->second = find_class(data.classes, label).value_or(data.classes.size());
    if (entry->second == kMaxClasses) throw InputError(fmt::format("there are more than {} classes", kMaxClasses));
    if (entry->second == data.classes.size()) {
      if (const std::string fault = label_fault(label); !fault.empty()) throw InputError(fault);
      data.classes.push_back(label);
    }
    data.labels.push_back(entry->second);
  }
  sort_classes(data);
}

std::vector<std::size_t> class_counts(const Dataset& data) {
  std::vector<std::size_t> counts(data.classes.size());
  for (const std::uint32_t label : data.labels) ++counts[label];
  return counts;
}

void require_trainable(const Dataset& data, std::string_view source) {
  if (!data.labelled()) {
    const char* advice = data.layout.columns.empty() ? "; give them with --labels" : "; name them with --label-column";
    throw InputError(fmt::format("{}: found no labels{}", source, data.layout.format.empty() ? "" : advice));
  }
  if (std::ranges::count(data.labels, data.labels.front()) == std::ssize(data.labels)) {
    throw InputError(fmt::format("{}: all signals are of one class, {}; training needs at least two classes", source,
                                 cited(data.classes[data.labels.front()])));
  }
}

Schema schema_of(const Dataset& training) {
  Schema schema{.channels = training.channels, .classes = training.classes, .layout = training.layout};
  schema.layout.notes.clear();
  if (training.size() == 0) return schema;
  const auto [shortest, longest] = std::ranges::minmax(training.lengths);
  schema.length = shortest == longest ? longest : 0;
  schema.longest = longest;
  return schema;
}

Dataset subset(const Dataset& data, std::span<const std::size_t> signals) {
  Dataset part;
  part.channels = data.channels;
  part.classes = data.classes;
  part.layout = data.layout;
  std::size_t total = 0;
  for (const std::size_t index : signals) total += data.channels * data.lengths.at(index);
  part.samples.reserve(total);
  for (const std::size_t index : signals) {
    add_signal(part, data.signal(index));
    if (data.labelled()) part.labels.push_back(data.labels[index]);
    if (!data.groups.empty()) part.groups.push_back(data.groups[index]);
  }
  return part;
}

}  // namespace evopulse
