#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <evopulse/settings.hpp>

#include "host/cli/command.hpp"

namespace evopulse::cli {

// One flag for each option of a settings struct. A list of values makes a sweep.
class SettingsFlags {
 public:
  template <class Settings>
  void add_to(Command& command, const Settings& defaults) {
    for (const auto& option : Settings::options()) add(command, option.info, option.get(defaults));
  }

  // For `grid`.
  std::vector<Axis> axes() const;

 private:
  struct Typed {
    const OptionInfo* option;
    std::optional<std::string> text;
  };

  void add(Command& command, const OptionInfo& option, const Value& standard);

  std::deque<Typed> flags_;
};

}  // namespace evopulse::cli
