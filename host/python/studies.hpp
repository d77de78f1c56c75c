// What both workloads need to run a study from Python.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <evopulse/settings.hpp>
#include <evopulse/study.hpp>

#include "host/python/arrays.hpp"

namespace evopulse::python {

// Python functions by name; None stands for the built-in operator. The request that holds them outlives the run, so
// C++ refers to them by handles, which it may copy without the GIL.
using NamedFunctions = std::vector<std::pair<std::string, nb::object>>;

// A study as Python asks for it.
struct Request {
  std::vector<Axis> axes;
  NamedFunctions selections;
  NamedFunctions crossovers;
  NamedFunctions mutations;
  nb::object on_generation;
  Control control;
};

// Calls `start` without the GIL. Ctrl-C, or an exception in the callback, checkpoints the study and is raised here.
Study run_request(const Request& request, const std::function<Study(const Control&)>& start);

nb::dict as_dict(const NamedValues& values);

// Each point with each of the functions, which `adapt` turns into operators.
template <class Settings, class Signature, class Adapt>
void sweep_operator(std::vector<Settings>& points, Operator<Signature> Settings::* member,
                    const NamedFunctions& functions, const Adapt& adapt) {
  detail::require_sweep_size(static_cast<double>(points.size()) * static_cast<double>(functions.size()));
  std::vector<Settings> finer;
  for (const Settings& point : points) {
    for (const auto& [name, function] : functions) {
      Settings& settings = finer.emplace_back(point);
      if (function.is_none()) continue;
      settings.*member = {name, [adapt, function = nb::handle(function)](auto&&... arguments) {
                            return with_gil([&] { return adapt(function, arguments...); });
                          }};
    }
  }
  points = std::move(finer);
}

// The package has checked the result's size and range.
inline void take_parents(nb::handle chosen, std::span<std::uint32_t> parents) {
  std::ranges::copy(items_of(nb::cast<Input<std::uint32_t, 1>>(chosen)).first(parents.size()), parents.begin());
}

// Each setting's name, help, default, and whether a list of names is one value.
template <class Settings>
nb::list describe_options() {
  nb::list rows;
  for (const auto& option : Settings::options()) {
    rows.append(nb::make_tuple(option.info.name, option.info.help, option.get(Settings{}), option.info.is_list));
  }
  return rows;
}

}  // namespace evopulse::python
