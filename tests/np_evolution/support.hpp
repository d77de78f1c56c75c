// Small graphs and signals, written by hand.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include <evopulse/np/train.hpp>

#include "tests/support/test.hpp"

namespace evopulse::test {

inline np::Node node(np::Function function, std::initializer_list<std::int16_t> inputs = {}, float number = 0) {
  np::Node made{.function = function, .numbers = {number}};
  std::ranges::copy(inputs, made.inputs.begin());
  return made;
}

inline np::Signals signals_of(const std::vector<std::vector<float>>& rows) {
  np::Signals signals;
  for (const auto& row : rows) std::ranges::transform(row, signals.append(row.size()).begin(), np::to_sample);
  return signals;
}

// Every function of the build, on three channels.
inline np::Breeding breeding_with(np::Guidance guided, int max_nodes = 48) {
  std::vector<np::Function> all;
  for (std::size_t index = 0; index < np::functions().size(); ++index) all.push_back(static_cast<np::Function>(index));
  return {.draw_node = np::uniform_nodes(all, 3), .channels = 3, .max_nodes = max_nodes, .guided = guided};
}

inline np::Settings small_run(int generations = 6) { return {.population = 60, .generations = generations}; }

}  // namespace evopulse::test
