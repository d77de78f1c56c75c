#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/cli/commands.hpp"
#include "host/cli/read_flags.hpp"
#include "host/cli/table.hpp"
#include "host/io/json.hpp"
#include "host/io/signals/collector.hpp"

namespace evopulse::cli {
namespace {

constexpr std::size_t kSamplesShown = 6;

struct Census {
  std::size_t signals = 0;
  std::size_t channels = 0;
  std::size_t groups = 0;
  std::size_t missing = 0;
  std::uint32_t min_length = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t max_length = 0;
  float least = std::numeric_limits<float>::infinity();
  float most = -std::numeric_limits<float>::infinity();
  std::vector<float> first_samples;
  std::vector<std::string> classes;
  std::vector<std::size_t> counts;
  FileLayout layout;

  void add(Dataset&& chunk) {
    if (signals == 0) {
      const auto first = chunk.channel(0);
      first_samples.assign(first.data(), first.data() + std::min(first.size(), kSamplesShown));
    }
    signals += chunk.size();
    channels = chunk.channels;
    min_length = std::min(min_length, std::ranges::min(chunk.lengths));
    max_length = std::max(max_length, std::ranges::max(chunk.lengths));
    for (const float sample : chunk.samples) {
      missing += std::isnan(sample) ? 1 : 0;
      least = std::min(least, sample);
      most = std::max(most, sample);
    }
    for (const std::size_t group : chunk.groups) groups = std::max(groups, group + 1);
    counts.resize(chunk.classes.size());
    for (const std::uint32_t label : chunk.labels) ++counts[label];
    classes = std::move(chunk.classes);
    layout = std::move(chunk.layout);
  }

  std::vector<std::pair<std::string, std::size_t>> sorted_counts() const {
    Dataset sorted{.classes = classes};
    sort_classes(sorted);
    std::vector<std::pair<std::string, std::size_t>> pairs;
    pairs.reserve(classes.size());
    for (const std::string& name : sorted.classes) pairs.emplace_back(name, counts[*find_class(classes, name)]);
    return pairs;
  }
};

// Neighbouring columns with one role; numbered from 1.
struct ColumnRun {
  ColumnRole role;
  std::size_t first;
  std::size_t last;
};

std::vector<ColumnRun> column_runs(const FileLayout& layout) {
  std::vector<ColumnRun> runs;
  for (std::size_t number = 1; number <= layout.columns.size(); ++number) {
    const ColumnRole role = layout.columns[number - 1].role;
    if (runs.empty() || runs.back().role != role) runs.push_back({role, number, number});
    runs.back().last = number;
  }
  return runs;
}

std::string format_text(const FileLayout& layout) {
  if (layout.format != "table") return layout.format;
  const std::string delimiter = layout.delimiter == '\t'  ? "tabs"
                                : layout.delimiter == ' ' ? "blanks"
                                                          : fmt::format("'{}'", layout.delimiter);
  std::string text = fmt::format(
      "table split by {}, {}{}, a row for each {}", delimiter, layout.header ? "with a header" : "no header",
      layout.decimal_mark == ',' ? ", decimal commas" : "", layout.row_per_sample ? "sample" : "signal");
  if (layout.window > 0) text += fmt::format(", a window of {} rows every {}", layout.window, layout.stride);
  return text;
}

void print_census(const Census& census) {
  const FileLayout& layout = census.layout;
  const auto span_text = [](const auto& from, const auto& to) {
    return from == to ? fmt::format("{}", from) : fmt::format("{} to {}", from, to);
  };
  std::vector<TableRow> table{{"format", format_text(layout)}};
  for (const auto& [role, first, last] : column_runs(layout)) {
    const std::string names = span_text(layout.columns[first - 1].name, layout.columns[last - 1].name);
    table.push_back({(first == last ? "column " : "columns ") + span_text(first, last),
                     fmt::format("{}{}", role_name(role), layout.header && !names.empty() ? " (" + names + ")" : "")});
  }
  table.push_back({"signals", fmt::format("{}", census.signals)});
  table.push_back({"channels", fmt::format("{}", census.channels)});
  table.push_back({"length", span_text(census.min_length, census.max_length)});
  table.push_back({"missing", fmt::format("{}", census.missing)});
  table.push_back({"values", span_text(census.least, census.most)});
  table.push_back({"first samples", fmt::format("{}", fmt::join(census.first_samples, " "))});
  if (census.groups > 0) table.push_back({"groups", fmt::format("{}", census.groups)});
  table.push_back({"classes", census.classes.empty() ? "no labels" : fmt::format("{}", census.classes.size())});
  for (const auto& [name, count] : census.sorted_counts()) table.push_back({"  " + name, fmt::format("{}", count)});
  print_table(table, 2);
}

Json census_json(const Census& census) {
  const FileLayout& layout = census.layout;
  Json json{{"signals", census.signals},       {"channels", census.channels}, {"min_length", census.min_length},
            {"max_length", census.max_length}, {"missing", census.missing},   {"classes", Json::object()},
            {"groups", census.groups},         {"min_value", census.least},   {"max_value", census.most},
            {"format", layout.format},         {"notes", layout.notes}};
  for (const auto& [name, count] : census.sorted_counts()) json["classes"][name] = count;
  if (layout.columns.empty()) return json;
  json["delimiter"] = std::string(1, layout.delimiter);
  json["decimal_mark"] = std::string(1, layout.decimal_mark);
  json["header"] = layout.header;
  json["row_per_sample"] = layout.row_per_sample;
  for (const auto& [role, first, last] : column_runs(layout)) {
    json["columns"].push_back({{"role", role_name(role)}, {"first", first}, {"last", last}});
  }
  return json;
}

}  // namespace

void add_np_inspect(Command parent) {
  struct Arguments {
    std::string path;
    OutputFlags output;
    ReadFlags reading;
  };
  Command command = parent.add("inspect", "Show what the reader understands of a file of signals",
                               "  evopulse np inspect GunPoint_TRAIN.tsv\n"
                               "  evopulse np inspect trials.csv --label-column diagnosis --ignore-columns age\n"
                               "  evopulse np inspect log.csv --recording-column session --window 128 --stride 64");
  auto& arguments = command.state<Arguments>();
  command.required("SIGNALS", arguments.path, "A table (UCR or CSV), .ts, .arff or .npy file");
  arguments.output.add_to(command);
  arguments.reading.add_to(command);
  command.runs([&arguments] {
    Census census;
    stream_dataset(arguments.path, arguments.reading.options(), [&](Dataset&& chunk) { census.add(std::move(chunk)); });
    say_notes(arguments.output, arguments.path, census.layout);
    arguments.output.json ? fmt::print("{}\n", json_text(census_json(census))) : print_census(census);
  });
}

}  // namespace evopulse::cli
