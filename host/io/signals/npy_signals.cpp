// Signals in an array of (signals, length) or (signals, channels, length), and labels in a file of their own.
#include <algorithm>

#include "host/io/npy.hpp"
#include "host/io/signals/cells.hpp"
#include "host/io/signals/readers.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

bool is_label_heading(std::string_view line) {
  const NameHint hint = hint_of(line);
  return (hint == NameHint::kLabel || hint == NameHint::kPerhapsLabel) && line.find_first_of(",;\t") == line.npos;
}

}  // namespace

void read_npy_signals(ByteSource& source, const ReadOptions& options, Collector& signals) {
  refuse_column_options(source, options);
  signals.layout().format = "npy";
  const NpyHeader header = read_npy_header(source);
  const auto& shape = header.shape;
  if (shape.empty() || shape.size() > 3) {
    source.fail(0, "the array has {} axes; signals are (signals, length) or (signals, channels, length)", shape.size());
  }
  const std::size_t count = shape.size() > 1 ? shape[0] : 1;
  std::size_t channels = shape.size() == 3 ? shape[1] : 1;
  std::size_t length = shape.back();
  if (shape.size() == 3 && length == 1 && channels > 1) {
    std::swap(channels, length);
    signals.layout().notes.emplace_back("the array is read as (signals, length, 1)");
  } else if (channels > length) {
    signals.layout().notes.push_back(fmt::format(
        "the array is read as {} channels of {} samples; transpose it if the channels come last", channels, length));
  }
  if (const std::string fault = shape_fault(channels, length); !fault.empty()) source.fail(0, "{}", fault);

  // Fortran order scatters each signal over the whole file.
  std::vector<float> values = header.fortran_order ? read_npy_body<float>(source, header) : std::vector<float>();
  const std::size_t size = channels * length;
  for (std::size_t index = 0; index < count; ++index) {
    if (!header.fortran_order) {
      values.clear();
      read_npy_values(source, header, size, values);
    }
    const auto samples = std::span(values).subspan(header.fortran_order ? index * size : 0, size);
    if (std::ranges::any_of(samples, [](float sample) { return std::isinf(sample); })) {
      source.fail(0, "signal {} has a sample that is infinite, or too large for a 32-bit float", index + 1);
    }
    signals.add_padded(samples, channels, {});
  }
}

std::vector<std::string> read_label_list(const std::filesystem::path& path) {
  ByteSource source(path);
  if (source.peek(kNpyMagic.size()) == kNpyMagic) {
    const NpyHeader header = read_npy_header(source);
    if (std::ranges::count_if(header.shape, [](std::size_t extent) { return extent != 1; }) > 1) {
      source.fail(0, "labels must be an array with one axis");
    }
    return read_npy_body<std::string>(source, header);
  }
  if (source.peek(kByteOrderMark.size()) == kByteOrderMark) source.take(kByteOrderMark.size());
  std::vector<std::string> labels;
  while (const auto line = source.next_line()) {
    std::string_view label = trimmed(*line);
    if (label.size() > 1 && label.front() == '"' && label.back() == '"') label = label.substr(1, label.size() - 2);
    if (!label.empty()) labels.emplace_back(label);
  }
  // Were this a label after all, the count would not match that of the signals.
  if (!labels.empty() && is_label_heading(labels.front()) && std::ranges::count(labels, labels.front()) == 1) {
    labels.erase(labels.begin());
  }
  return labels;
}

}  // namespace evopulse
