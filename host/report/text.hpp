// Words and numbers as pictures show them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/settings.hpp>

namespace evopulse::report {

std::string replaced(std::string_view text, char letter, std::string_view replacement);

// A user's text as one line of valid UTF-8, cut short if it is very long.
std::string shown(std::string_view text);

// The same, for an element's content or a quoted attribute.
std::string xml_escaped(std::string_view text);

// A column, result or setting, such as "test accuracy" for test_accuracy.
std::string in_words(std::string_view name);

// Four significant digits or so, and commas between thousands.
std::string number_text(double number);

// Such as "1 node" and "1,200 nodes".
std::string counted(std::size_t count, std::string_view noun);

// Such as "hidden 5, population 100".
std::string settings_text(const NamedValues& settings);

// At most `most` indices below `count`, evenly spread, with the first and the last among them.
std::vector<std::size_t> spread_indices(std::size_t count, std::size_t most);

}  // namespace evopulse::report
