// Writing C source text.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace evopulse::np {

// A string literal of any bytes. It is safe inside a comment too.
std::string c_string(std::string_view text);

// The shortest literal that reads back as this finite float.
std::string c_float(float value);

// The items of an initialiser, as many to an indented line as fit. C has no empty arrays, so none gives a zero.
std::string c_list(std::span<const std::string> items);

// Code that the preprocessor put on one line, as one statement a line again.
std::string c_lines(std::string_view code, std::size_t depth = 0);

bool is_c_identifier(std::string_view text);

// Replaces each identifier by `replace(identifier, the text after it)`.
std::string replace_identifiers(std::string_view code,
                                const std::function<std::string(std::string_view, std::string_view)>& replace);

}  // namespace evopulse::np
