#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>

#include <evopulse/dataset.hpp>

#include "host/io/signals/readers.hpp"
#include "tests/support/test.hpp"

namespace evopulse::test {

inline Dataset read_text(const std::string& text, const ReadOptions& options = {}) {
  ByteSource source("file", text);
  return read_dataset(source, options);
}

// As in "a: 1 2 / 3 4 | b: 5 6 / 7 8", for two signals of two channels.
inline std::string spelled(const Dataset& data) {
  std::string text;
  for (std::size_t signal = 0; signal < data.size(); ++signal) {
    if (signal > 0) text += " | ";
    if (data.labelled()) text += data.classes[data.labels[signal]] + ": ";
    for (std::size_t channel = 0; channel < data.channels; ++channel) {
      const auto samples = data.channel(signal, channel);
      text += fmt::format("{}{}", channel > 0 ? " / " : "", fmt::join(samples.begin(), samples.end(), " "));
    }
  }
  return text;
}

// The signals in `text`, or the message that refuses it.
inline std::string outcome(const std::string& text, const ReadOptions& options = {}) {
  try {
    return spelled(read_text(text, options));
  } catch (const InputError& error) {
    return error.what();
  }
}

inline ReadOptions trained_on(const std::string& text, const ReadOptions& options = {}) {
  return {.expected = schema_of(read_text(text, options))};
}

// Twelve rows of `pattern`, in which {0} counts from 0, {1} is a class, {2} is four samples, and {3} is a shuffled id.
inline std::string rows_of(const std::string& pattern) {
  std::string text;
  for (int row = 0; row < 12; ++row) {
    const std::string samples = fmt::format("{}.5,{}.25,-{}.75,{}.5", row * 5 % 7, row * 3 % 5, row % 4, row * 2 % 3);
    text += fmt::format(fmt::runtime(pattern), row, 1 + (row % 3), samples, row * 37 % 41) + "\n";
  }
  return text;
}

}  // namespace evopulse::test
