#include "host/io/json.hpp"

#include <fmt/format.h>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

// Drops the library's own prefix, such as "[json.exception.parse_error.101] ".
std::string_view cause_of(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find(' ') + 1, 200);
}

void require_format(const Json& document, const Format& format) {
  if (!document.is_object() || !document.contains("format")) {
    throw InputError(fmt::format("not an {} file: it has no \"format\"", format.name));
  }
  if (const auto name = document["format"].get<std::string>(); name != format.name) {
    throw InputError(fmt::format("an {} file is needed here, not {}", format.name, json_text(name)));
  }
  const auto stored = document.at("version").get<double>();
  if (stored > format.version) {
    throw InputError(fmt::format("written by a newer evopulse ({} version {}; this one reads up to {})", format.name,
                                 stored, format.version));
  }
  if (stored < 1) throw InputError(fmt::format("{} has no version {}", format.name, stored));
}

// The library copies values recursively, so deep nesting would overflow the stack.
void require_shallow(std::string_view text) {
  constexpr int kDeepest = 64;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > kDeepest) throw InputError("its brackets are nested too deeply");
  }
}

Value value_from(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  return json.get<std::string>();
}

}  // namespace

Json new_document(const Format& format) { return {{"format", format.name}, {"version", format.version}}; }

void read_document(std::string_view text, std::string_view source, const Format& format,
                   const std::function<void(const Json&)>& read) {
  try {
    require_shallow(text);
    const Json document = parse_json(text);
    require_format(document, format);
    read(document);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: not a whole {} file: {}", source, format.name, cause_of(error)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text) { return Json::parse(text); }

Json as_json(const Value& value) {
  return std::visit(
      []<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          return Json();
        } else {
          return Json(held);
        }
      },
      value);
}

Json as_json(const NamedValues& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name] = as_json(value);
  return object;
}

NamedValues named_values(const Json& object) {
  NamedValues values;
  for (const auto& item : object.items()) values.push_back({item.key(), value_from(item.value())});
  return values;
}

}  // namespace evopulse
