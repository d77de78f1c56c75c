#include "host/cli/settings_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include <evopulse/error.hpp>

namespace evopulse::cli {
namespace {

std::string flag_name(const OptionInfo& option) {
  std::string name = "--" + std::string(option.name);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string placeholder_of(const OptionInfo& option) {
  if (option.is_list) return "A,B,...";
  if (!option.choices.empty()) return fmt::format("{}", fmt::join(option.choices, "|"));
  return option.kind == ValueKind::flag    ? "on|off"
         : option.kind == ValueKind::whole ? "N"
         : option.kind == ValueKind::real  ? "X"
                                           : "TEXT";
}

std::vector<Value> sweep_values(const OptionInfo& option, const std::string& text) {
  if (option.is_list) return {option.accept(text)};
  std::vector<Value> values;
  std::istringstream list(text + ',');
  for (std::string item; std::getline(list, item, ',');) {
    item.erase(0, item.find_first_not_of(' '));
    // "10,000" is a sweep of 10 and 0 only to a machine.
    if (item.size() > 1 && item[0] == '0' && item.find_first_not_of("0123456789") == std::string::npos &&
        !values.empty()) {
      throw InputError(fmt::format("{} {}: commas make a sweep; write a number without them", option.name, text));
    }
    values.push_back(option.accept(item));
  }
  return values;
}

}  // namespace

void SettingsFlags::add(Command& command, const OptionInfo& option, const Value& standard) {
  const std::string shown = to_text(standard);
  command.option(flag_name(option), flags_.emplace_back(Typed{&option, {}}).text,
                 std::string(option.help) + (shown.empty() ? "" : " (default: " + shown + ")"), placeholder_of(option));
}

std::vector<Axis> SettingsFlags::axes() const {
  std::vector<Axis> axes;
  for (const auto& [option, text] : flags_) {
    if (!text) continue;
    try {
      axes.push_back({std::string(option->name), sweep_values(*option, *text)});
    } catch (const InputError& error) {
      throw InputError(flag_name(*option) + std::string(error.what()).substr(option->name.size()));
    }
  }
  return axes;
}

}  // namespace evopulse::cli
