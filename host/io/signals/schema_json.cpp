#include "host/io/signals/schema_json.hpp"

#include <algorithm>

#include <evopulse/error.hpp>

#include "host/io/json.hpp"
#include "host/io/signals/collector.hpp"
#include "host/io/signals/table/rows.hpp"

namespace evopulse {
namespace {

std::string letter_text(char letter) { return letter == 0 ? "" : std::string(1, letter); }
char text_letter(const Json& text) { return text.get<std::string>().c_str()[0]; }

std::size_t count_at(const Json& json, const char* key, std::size_t least, std::size_t most) {
  const Json& value = json.at(key);
  if (!value.is_number_integer() || value.get<std::size_t>() < least || value.get<std::size_t>() > most) {
    throw InputError(fmt::format("\"{}\" must be a whole number from {} to {}", key, least, most));
  }
  return value.get<std::size_t>();
}

// The count, the names if there are any, and the numbers of the columns that hold no samples.
Json columns_to_json(const FileLayout& layout) {
  Json json{{"count", layout.columns.size()}};
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    const Column& column = layout.columns[index];
    if (layout.header) json["names"].push_back(column.name);
    if (column.role != ColumnRole::kSample) json[std::string(role_name(column.role))].push_back(index + 1);
  }
  return json;
}

void columns_from_json(const Json& json, FileLayout& layout) {
  layout.columns.resize(count_at(json, "count", 0, kMaxColumns));
  layout.header = json.contains("names");
  for (std::size_t index = 0; layout.header && index < layout.columns.size(); ++index) {
    layout.columns[index].name = json.at("names").at(index).get<std::string>();
  }
  for (const ColumnRole role : kSpecialRoles) {
    for (const Json& number : json.value(std::string(role_name(role)), Json::array())) {
      const std::size_t index = number.get<std::size_t>() - 1;
      if (index >= layout.columns.size()) throw InputError("a column's number is out of range");
      layout.columns[index].role = role;
    }
  }
}

}  // namespace

Json schema_to_json(const Schema& schema) {
  const FileLayout& layout = schema.layout;
  return {
      {"channels", schema.channels},       {"length", schema.length},      {"longest", schema.longest},
      {"classes", schema.classes},         {"file_format", layout.format}, {"row_per_sample", layout.row_per_sample},
      {"window", layout.window},           {"stride", layout.stride},      {"keep_columns", layout.keep_columns},
      {"columns", columns_to_json(layout)}};
}

Schema schema_from_json(const Json& json) {
  Schema schema{.channels = count_at(json, "channels", 1, kMaxChannels),
                .length = count_at(json, "length", 0, kMaxSignalLength),
                .longest = count_at(json, "longest", 0, kMaxSignalLength),
                .classes = json.at("classes").get<std::vector<std::string>>()};
  if (schema.classes.size() > kMaxClasses) throw InputError(fmt::format("there are more than {} classes", kMaxClasses));
  for (const std::string& name : schema.classes) {
    if (const std::string fault = label_fault(name); !fault.empty()) throw InputError(fault);
  }
  FileLayout& layout = schema.layout;
  layout.format = json.at("file_format").get<std::string>();
  layout.row_per_sample = json.at("row_per_sample").get<bool>();
  layout.window = count_at(json, "window", 0, kMaxSignalLength);
  layout.stride = count_at(json, "stride", 0, SIZE_MAX / 2);
  layout.keep_columns = json.at("keep_columns").get<bool>();
  columns_from_json(json.at("columns"), layout);
  return schema;
}

Json read_options_to_json(const ReadOptions& options) {
  return {{"label_column", options.label_column},
          {"ignore_columns", options.ignore_columns},
          {"group_column", options.group_column},
          {"recording_column", options.recording_column},
          {"time_column", options.time_column},
          {"window", options.window},
          {"stride", options.stride},
          {"header", options.header ? Json(*options.header) : Json()},
          {"decimal_mark", letter_text(options.decimal_mark)},
          {"keep_columns", options.keep_columns},
          {"labels_file", options.labels_file.string()}};
}

ReadOptions read_options_from_json(const Json& json) {
  const Json& header = json.at("header");
  return {.label_column = json.at("label_column").get<std::string>(),
          .ignore_columns = json.at("ignore_columns").get<std::vector<std::string>>(),
          .group_column = json.at("group_column").get<std::string>(),
          .recording_column = json.at("recording_column").get<std::string>(),
          .time_column = json.at("time_column").get<std::string>(),
          .window = count_at(json, "window", 0, kMaxSignalLength),
          .stride = count_at(json, "stride", 0, SIZE_MAX / 2),
          .header = header.is_null() ? std::nullopt : std::optional(header.get<bool>()),
          .decimal_mark = text_letter(json.at("decimal_mark")),
          .keep_columns = json.at("keep_columns").get<bool>(),
          .labels_file = json.at("labels_file").get<std::string>()};
}

}  // namespace evopulse
