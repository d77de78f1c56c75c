#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <string>
#include <string_view>

#include <evopulse/settings.hpp>

namespace evopulse {

using Json = nlohmann::ordered_json;

// What a stored document says it is, such as {"evopulse-ant", 1}.
struct Format {
  std::string_view name;
  int version;
};

// An object that holds "format" and "version".
Json new_document(const Format& format);

// Parses `text`, checks its format and version, and hands it to `read`. Every fault, also a missing key, a wrong type
// or an InputError inside `read`, becomes an InputError that starts with `source`.
void read_document(std::string_view text, std::string_view source, const Format& format,
                   const std::function<void(const Json&)>& read);

// Compact if `indent` is negative. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json, int indent = -1);

Json parse_json(std::string_view text);

Json as_json(const Value& value);
Json as_json(const NamedValues& values);
NamedValues named_values(const Json& object);

}  // namespace evopulse
