// model.json. docs/deploy.md describes it.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "host/io/bytes.hpp"
#include "host/io/files.hpp"
#include "host/io/signals/schema_json.hpp"
#include "host/np/program_json.hpp"

namespace evopulse::np {
namespace {

constexpr Format kModelFormat{"evopulse-model", 1};

// A digest of what the document says, not of how it is spelled, so that a file survives new line ends or indentation.
std::uint64_t content_digest(const Json& json) {
  if (json.is_number()) return std::bit_cast<std::uint64_t>(json.get<double>() + 0.0);
  if (json.is_primitive()) return digest(json_text(json));
  if (json.is_array()) {
    std::vector<std::uint64_t> items;
    items.reserve(json.size());
    for (const Json& item : json) items.push_back(content_digest(item));
    return digest(std::as_bytes(std::span(items)));
  }
  std::uint64_t sum = 0;
  for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
    if (key != "checksum") sum += digest(key, content_digest(value));
  }
  return sum;
}

// A line for each key, and for each item of a list.
std::string document_lines(const Json& document) {
  std::string text = "{";
  for (const auto& [key, value] : document.get_ref<const Json::object_t&>()) {
    text += fmt::format("{}\n\"{}\": ", text.size() > 1 ? "," : "", key);
    if (!value.is_array() || value.empty() || value[0].is_primitive()) {
      text += json_text(value);
      continue;
    }
    for (const Json& item : value) text += (&item == &value[0] ? "[\n " : ",\n ") + json_text(item);
    text += "\n]";
  }
  return text + "\n}\n";
}

Json noted_program_to_json(const Model& model, std::size_t program) {
  Json json = Json::object();
  if (!model.notes.empty()) {
    const ProgramNotes& notes = model.notes[program];
    json["class"] = notes.own_class == kAllClasses ? Json() : Json(notes.own_class);
    for (const float credit : notes.credit) {
      const double brief = std::round(credit * 1000.0) / 1000;
      json["credit"].push_back(static_cast<float>(brief) == credit ? brief : credit);
    }
  }
  json["nodes"] = program_to_json(model.programs[program]);
  return json;
}

// [program, node, shift, weights]; the node of a response is null.
Json tap_to_json(const Readout& readout, std::size_t index) {
  const auto [program, node] = readout.taps[index];
  const auto weights = std::span(readout.weights).subspan(index * readout.biases.size(), readout.biases.size());
  Json json = Json::array({program, node == kResponse ? Json() : Json(node), readout.shifts[index]});
  json.push_back(Json::array_t(weights.begin(), weights.end()));
  return json;
}

std::span<const Json> items_of(const Json& list) { return list.get_ref<const Json::array_t&>(); }

template <class Integer>
Integer model_integer(const Json& json, std::string_view name) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<Integer>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<Integer>(json.get<std::int64_t>());
  if (!fits) throw InputError(fmt::format("{} is not a whole number in its range: {:.40}", name, json_text(json)));
  return json.get<Integer>();
}

void read_noted_program(const Json& json, Model& model) try {
  Program program = program_from_json(json.at("nodes"));
  if (json.contains("class")) {
    model.notes.push_back(
        {json["class"].is_null() ? kAllClasses : model_integer<std::uint16_t>(json["class"], "a class"),
         json.value("credit", std::vector<float>())});
  }
  model.programs.push_back(std::move(program));
} catch (const InputError& error) {
  throw InputError(fmt::format("program {}: {}", model.programs.size(), error.what()));
}

Readout readout_from_json(const Json& json) {
  Readout readout{.unit = json.at("unit").get<double>()};
  for (const Json& bias : items_of(json.at("biases"))) {
    readout.biases.push_back(model_integer<std::int64_t>(bias, "a bias"));
  }
  for (const Json& tap : items_of(json.at("taps"))) {
    readout.taps.push_back({model_integer<std::uint32_t>(tap.at(0), "a tap's program"),
                            tap.at(1).is_null() ? kResponse : model_integer<std::uint8_t>(tap[1], "a tap's node")});
    readout.shifts.push_back(model_integer<std::uint8_t>(tap.at(2), "a tap's shift"));
    if (items_of(tap.at(3)).size() != readout.biases.size()) {
      throw InputError(fmt::format("tap {} needs a weight for each class", readout.taps.size() - 1));
    }
    for (const Json& weight : tap[3]) readout.weights.push_back(model_integer<std::int16_t>(weight, "a weight"));
  }
  return readout;
}

Model model_from_json(const Json& json) {
  const std::string checksum = hexadecimal(content_digest(json));
  if (json.value("checksum", checksum) != checksum) {
    throw InputError("the model is damaged: it does not match its checksum (after an edit, delete \"checksum\")");
  }
  Model model{.recipe = json.at("recipe").get<std::string>(),
              .schema = schema_from_json(json.at("schema")),
              .pulses = model_integer<int>(json.at("pulses"), "'pulses'"),
              .readout = readout_from_json(json)};
  for (const Json& scaling : items_of(json.at("preparation"))) {
    model.preparation.push_back({scaling.at("centre").get<float>(), scaling.at("gain").get<float>()});
  }
  for (const Json& channel : items_of(json.at("channels"))) model.channels.push_back(channel_from_json(channel));
  for (const Json& program : items_of(json.at("programs"))) read_noted_program(program, model);
  validate(model);
  return model;
}

}  // namespace

std::string model_to_text(const Model& model) {
  validate(model);
  Json preparation = Json::array();
  Json channels = Json::array();
  Json programs = Json::array();
  Json taps = Json::array();
  for (const auto [centre, gain] : model.preparation) preparation.push_back({{"centre", centre}, {"gain", gain}});
  for (const Channel& channel : model.channels) channels.push_back(channel_to_json(channel));
  for (std::size_t program = 0; program < model.programs.size(); ++program)
    programs.push_back(noted_program_to_json(model, program));
  for (std::size_t tap = 0; tap < model.readout.taps.size(); ++tap) taps.push_back(tap_to_json(model.readout, tap));

  Json json = new_document(kModelFormat);
  // An ordered object copies its values whenever it grows.
  json.get_ref<Json::object_t&>().reserve(16);
  json["checksum"] = nullptr;
  json["recipe"] = model.recipe;
  json["schema"] = schema_to_json(model.schema);
  json["pulses"] = model.pulses;
  json["unit"] = model.readout.unit;
  json["biases"] = model.readout.biases;
  json["preparation"] = std::move(preparation);
  json["channels"] = std::move(channels);
  json["programs"] = std::move(programs);
  json["taps"] = std::move(taps);
  json["checksum"] = hexadecimal(content_digest(json));
  return document_lines(json);
}

Model model_from_text(std::string_view text, std::string_view source) {
  Model model;
  read_document(text, source, kModelFormat, [&](const Json& json) { model = model_from_json(json); });
  return model;
}

void save_model(const std::filesystem::path& path, const Model& model) { write_file(path, model_to_text(model)); }

Model load_model(const std::filesystem::path& path) {
  std::error_code unknown;
  const std::filesystem::path file = std::filesystem::is_directory(path, unknown) ? path / "model.json" : path;
  return model_from_text(read_file(file), file.string());
}

}  // namespace evopulse::np
