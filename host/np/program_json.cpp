#include "host/np/program_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include <evopulse/error.hpp>

#include "host/io/files.hpp"

namespace evopulse::np {
namespace {

constexpr Format kProgramsFormat{"evopulse-programs", 1};

// For a message. Printing a deeply nested value could overflow the stack.
std::string shown(const Json& json) {
  return json.is_structured() ? fmt::format("an {}", json.type_name()) : fmt::format("{:.40}", json_text(json));
}

// The library's own conversion would wrap or truncate without a word.
template <class Integer>
Integer whole_number(const Json& json, std::string_view name, double low = std::numeric_limits<Integer>::min(),
                     double high = std::numeric_limits<Integer>::max()) {
  const double value = json.is_number() ? json.get<double>() : 0.5;
  if (value < low || value > high || value != static_cast<int>(value)) {
    throw InputError(
        fmt::format("'{}' must be a whole number from {:.0f} to {:.0f}, not {}", name, low, high, shown(json)));
  }
  return static_cast<Integer>(value);
}

// A misspelt key would otherwise be a silently different program.
void require_known_keys(const Json& object, const std::vector<std::string_view>& keys) {
  if (!object.is_object()) throw InputError(fmt::format("expected an object, not {}", shown(object)));
  for (const auto& item : object.items()) {
    if (std::ranges::find(keys, item.key()) == keys.end()) {
      throw InputError(fmt::format("unknown key {}; the keys are {}", shown(item.key()), fmt::join(keys, ", ")));
    }
  }
}

const Json& short_list(const Json& object, const char* key, std::size_t most) {
  static const Json kEmpty = Json::array();
  const Json& list = object.contains(key) ? object[key] : kEmpty;
  if (!list.is_array() || list.size() > most)
    throw InputError(fmt::format("'{}' must be a list of at most {}", key, most));
  return list;
}

// The shortest decimal that reads back as the same float, where a plain conversion would print 17 digits.
Json short_number(float number) {
  if (number == static_cast<float>(static_cast<int>(number))) return static_cast<int>(number);
  const std::string text = fmt::format("{}", number);
  double shortest = 0;
  std::from_chars(text.data(), text.data() + text.size(), shortest);
  return static_cast<float>(shortest) == number ? shortest : number;
}

Json node_to_json(const Node& node) {
  Json json{{"function", info(node.function).name}};
  if (node.channel != 0) json["channel"] = node.channel;
  std::size_t inputs = kMaxInputs;
  std::size_t numbers = kMaxInputs;
  while (inputs > 0 && node.inputs[inputs - 1] == kNoInput) --inputs;
  while (numbers > 0 && node.numbers[numbers - 1] == 0) --numbers;
  for (const int input : std::span(node.inputs).first(inputs))
    json["inputs"].push_back(input == kNoInput ? Json() : Json(input));
  for (const float number : std::span(node.numbers).first(numbers)) json["numbers"].push_back(short_number(number));
  return json;
}

Node node_from_json(const Json& json) {
  require_known_keys(json, {"function", "channel", "inputs", "numbers"});
  if (!json.contains("function")) throw InputError("'function' is missing");
  const Json& name = json["function"];
  const auto function = name.is_string() ? find_function(name.get<std::string>()) : std::nullopt;
  if (!function) throw InputError(fmt::format("this build has no function {}", shown(name)));
  Node node{.function = *function};
  if (json.contains("channel")) node.channel = whole_number<std::uint16_t>(json["channel"], "channel");
  std::ranges::transform(short_list(json, "inputs", kMaxInputs), node.inputs.begin(), [](const Json& input) {
    return input.is_null() ? kNoInput : whole_number<std::int16_t>(input, "inputs", 0, kMaxNodes - 1);
  });
  std::ranges::transform(short_list(json, "numbers", kMaxInputs), node.numbers.begin(), [](const Json& number) {
    if (!number.is_number() || number.get<double>() < 0 || number.get<double>() > kMaxValue) {
      throw InputError(fmt::format("'numbers' must be from 0 to 256, not {}", shown(number)));
    }
    return number.get<float>();
  });
  return node;
}

// Reads each item of a list, and says in which one a fault lies.
template <class Item>
std::vector<Item> read_each(const Json& list, std::string_view what, Item (*read)(const Json&)) {
  if (!list.is_array()) throw InputError(fmt::format("expected a list of {}s, not {}", what, shown(list)));
  std::vector<Item> items;
  for (const Json& json : list) {
    try {
      items.push_back(read(json));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", what, items.size(), error.what()));
    }
  }
  return items;
}

}  // namespace

Json program_to_json(const Program& program) {
  Json json = Json::array();
  for (const Node& node : program.nodes) json.push_back(node_to_json(node));
  return json;
}

Program program_from_json(const Json& json) {
  Program program{read_each(json, "node", node_from_json)};
  validate(program, kMaxChannels);
  return program;
}

Json channel_to_json(const Channel& channel) {
  Json json{{"source", channel.source}, {"difference", channel.difference}};
  if (channel.dilation != 0 || channel.weights != Channel().weights) {
    json["dilation"] = channel.dilation;
    json["weights"] = channel.weights;
  }
  json["offset"] = channel.offset;
  json["scale"] = channel.scale;
  return json;
}

Channel channel_from_json(const Json& json) {
  require_known_keys(json, {"source", "difference", "dilation", "weights", "offset", "scale"});
  Channel channel{.source = whole_number<std::uint16_t>(json.at("source"), "source"),
                  .difference = json.at("difference").get<bool>(),
                  .offset = whole_number<std::int32_t>(json.at("offset"), "offset"),
                  .scale = whole_number<std::int32_t>(json.at("scale"), "scale")};
  if (json.contains("dilation")) channel.dilation = whole_number<std::uint16_t>(json["dilation"], "dilation");
  const Json& weights = short_list(json, "weights", kTaps);
  if (channel.dilation != 0 && weights.size() != kTaps) throw InputError("a convolution needs 9 weights");
  std::ranges::transform(weights, channel.weights.begin(),
                         [](const Json& weight) { return whole_number<std::int8_t>(weight, "weights"); });
  validate(channel, kMaxChannels);
  return channel;
}

ProgramFile programs_from_text(std::string_view text, std::string_view source) {
  ProgramFile file;
  read_document(text, source, kProgramsFormat, [&](const Json& json) {
    require_known_keys(json, {"format", "version", "pulses", "programs"});
    if (json.contains("pulses")) file.pulses = whole_number<int>(json["pulses"], "pulses", 1, kMaxPulses);
    file.programs = read_each(json.at("programs"), "program", program_from_json);
  });
  return file;
}

std::string programs_to_text(const ProgramFile& file) {
  Json json = new_document(kProgramsFormat);
  json["pulses"] = file.pulses;
  json["programs"] = Json::array();
  for (const Program& program : file.programs) {
    validate(program, kMaxChannels);
    json["programs"].push_back(program_to_json(program));
  }
  return json_text(json) + "\n";
}

ProgramFile load_programs(const std::filesystem::path& path) {
  return programs_from_text(read_file(path), path.string());
}

void save_programs(const std::filesystem::path& path, const ProgramFile& file) {
  write_file(path, programs_to_text(file));
}

}  // namespace evopulse::np
