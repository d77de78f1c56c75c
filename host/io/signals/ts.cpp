// The .ts format of aeon and sktime: tags, then a line for each signal, with colons between channels and the label.
#include "host/io/signals/channel_buffer.hpp"
#include "host/io/signals/readers.hpp"

namespace evopulse {
namespace {

struct TsTags {
  std::optional<bool> labelled;
  bool time_stamps = false;
  bool equal_length = false;
};

bool read_switch(const ByteSource& source, std::string_view tag, std::string_view rest) {
  const std::string value = lower_case(take_word(rest));
  if (value != "true" && value != "false") {
    source.fail(source.line_number(), "{} must be true or false, not {}", tag, cited(value));
  }
  return value == "true";
}

TsTags read_ts_tags(ByteSource& source, const ReadOptions& options) {
  TsTags tags;
  while (auto line = next_statement(source)) {
    const std::string tag = lower_case(take_word(*line));
    if (tag == "@data") return tags;
    if (!tag.starts_with('@')) source.fail(source.line_number(), "expected a tag or @data, not {}", cited(tag));
    if (tag == "@timestamps") tags.time_stamps = read_switch(source, tag, *line);
    if (tag == "@equallength") tags.equal_length = read_switch(source, tag, *line);
    if (tag == "@classlabel") tags.labelled = read_switch(source, tag, *line) || tags.labelled.value_or(false);
    if (tag == "@targetlabel" && read_switch(source, tag, *line)) {
      if (options.label_column != "none") {
        source.fail(source.line_number(),
                    "the file has regression targets (@targetLabel true), not classes; "
                    "--label-column none reads the signals alone");
      }
      tags.labelled = true;
    }
  }
  source.fail(0, "the .ts file has no @data line");
}

// Reads "(time,value),(time,value):(time,value)", in which a time may hold colons.
void read_stamped_channels(const ByteSource& source, std::string_view rest, ChannelBuffer& buffer) {
  while (!rest.empty()) {
    const std::size_t close = rest.find(')');
    const std::size_t comma = rest.rfind(',', close);
    if (!rest.starts_with('(') || close == rest.npos || comma == rest.npos) {
      source.fail(source.line_number(), "expected (time,value), not {}", cited(rest));
    }
    buffer.add_sample(rest.substr(comma + 1, close - comma - 1));
    rest = trimmed(rest.substr(close + 1));
    if (rest.starts_with(':')) buffer.end_channel();
    if (rest.starts_with(':') || rest.starts_with(',')) rest = trimmed(rest.substr(1));
  }
  buffer.end_channel();
}

std::string_view take_ts_label(const ByteSource& source, std::string_view& line) {
  const std::size_t colon = line.rfind(':');
  if (colon == line.npos) source.fail(source.line_number(), "the line does not end with ':' and a label");
  const std::string_view label = trimmed(line.substr(colon + 1));
  if (label.find(',') != label.npos && parse_number(label.substr(0, label.find(',')))) {
    source.fail(source.line_number(), "the line ends with samples, not with ':' and a label");
  }
  line = trimmed(line.substr(0, colon));
  return label;
}

}  // namespace

void read_ts(ByteSource& source, const ReadOptions& options, Collector& signals) {
  refuse_column_options(source, options);
  signals.layout().format = "ts";
  const TsTags tags = read_ts_tags(source, options);
  if (!tags.labelled) source.fail(source.line_number(), "no @classLabel tag says whether the signals have labels");
  if (tags.time_stamps) signals.layout().notes.emplace_back("time stamps are dropped: samples count as evenly spaced");
  ChannelBuffer buffer(source);
  std::size_t first_length = 0;
  while (auto line = next_statement(source)) {
    SignalTags signal{.line = source.line_number()};
    if (*tags.labelled) signal.label = take_ts_label(source, *line);
    buffer.clear();
    if (tags.time_stamps) {
      read_stamped_channels(source, *line, buffer);
    } else {
      while (!line->empty()) buffer.add_channel(trimmed(take_until(*line, ':')));
    }
    if (first_length == 0) first_length = buffer.length();
    if (tags.equal_length && buffer.length() != first_length) {
      source.fail(signal.line, "the signal has {} samples and the first has {}, but @equalLength is true",
                  buffer.length(), first_length);
    }
    signals.add(buffer.samples(), buffer.channels(), signal);
  }
}

}  // namespace evopulse
