#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <evopulse/ant/trail.hpp>
#include <evopulse/study.hpp>

// Each workload's way back from run.json to a study. `inputs` is from Workload::inputs.
namespace evopulse {

namespace ant {
std::vector<Trail> stored_trails(const std::string& inputs);
Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control);
}  // namespace ant

namespace np {
Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control);
}

inline constexpr std::string_view kBuiltIn = "built-in";

// As a run records it, under "selection", "crossover" or "mutation".
template <class Signature>
std::string name_of(const Operator<Signature>& own) {
  if (!own) return std::string(kBuiltIn);
  return own.name.empty() || own.name == kBuiltIn ? "custom" : own.name;
}

// Whether a setting names an operator. Throws InputError if that is a user's own, which cannot be stored.
bool names_built_in_operator(const NamedValue& setting);

template <class Settings>
std::vector<Settings> settings_from(const std::vector<NamedValues>& points) {
  std::vector<Settings> all(points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const NamedValue& setting : points[point]) {
      if (!names_built_in_operator(setting)) assign(all[point], setting.name, setting.value);
    }
  }
  return all;
}

}  // namespace evopulse
