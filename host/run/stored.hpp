#pragma once

#include <string>
#include <vector>

#include <evopulse/study.hpp>

// Each workload's way back from run.json to a study, for `verify`. `inputs` is WorkloadInfo::inputs.
namespace evopulse {

namespace ant {
Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control);
}

namespace np {
Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control);
}

template <class Settings>
std::vector<Settings> settings_from(const std::vector<NamedValues>& points) {
  std::vector<Settings> all(points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    for (const auto& [name, value] : points[point]) assign(all[point], name, value);
  }
  return all;
}

}  // namespace evopulse
