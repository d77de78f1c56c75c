#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "host/io/signals/byte_source.hpp"
#include "host/io/signals/cells.hpp"
#include "host/io/signals/collector.hpp"

namespace evopulse {

// Gathers a signal that a line spells out one channel at a time, as in .ts and relational ARFF.
class ChannelBuffer {
 public:
  explicit ChannelBuffer(const ByteSource& source) : source_(source) {}

  void add_sample(std::string_view text) {
    const std::string_view cell = trimmed(text);
    const auto sample = parse_sample(cell);
    if (!sample) source_.fail(source_.line_number(), "{}", sample_fault(cell));
    samples_.push_back(*sample);
    if (samples_.size() - ends_.back() > kMaxSignalLength) end_channel();
  }

  void add_channel(std::string_view cells) {
    if (!cells.empty() && cells.back() == ',') cells.remove_suffix(1);
    while (!cells.empty()) add_sample(take_until(cells, ','));
    end_channel();
  }

  void end_channel() {
    length_ = std::max(length_, samples_.size() - ends_.back());
    ends_.push_back(samples_.size());
    const std::string fault = shape_fault(channels(), std::max<std::size_t>(length_, 1));
    if (!fault.empty()) source_.fail(source_.line_number(), "{}", fault);
  }

  std::size_t channels() const { return ends_.size() - 1; }
  std::size_t length() const { return length_; }

  // The channels one after another; the shorter ones end in gaps.
  std::span<float> samples() {
    if (samples_.size() == channels() * length_) return samples_;
    padded_.assign(channels() * length_, kGap);
    for (std::size_t channel = 0; channel < channels(); ++channel) {
      std::copy(samples_.data() + ends_[channel], samples_.data() + ends_[channel + 1],
                padded_.data() + (channel * length_));
    }
    return padded_;
  }

  void clear() {
    samples_.clear();
    ends_.resize(1);
    length_ = 0;
  }

 private:
  const ByteSource& source_;
  std::vector<float> samples_;
  std::vector<float> padded_;
  std::vector<std::size_t> ends_{0};
  std::size_t length_ = 0;
};

}  // namespace evopulse
