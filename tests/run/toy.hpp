#pragma once

#include <functional>
#include <vector>

#include "host/run/workload.hpp"

// A workload that is only a running total, so that the run loop can be tested alone.
namespace evopulse::test {

struct Toy {
  int generations = 12;
  int size = 1;  // also the shape
  int islands = 1;
  int every = 3;
  std::optional<double> stop_at{};
  std::string label{};
  std::string data = "data";
};

Study run_toys(const std::vector<Toy>& points, const Control& control);

// Runs `body` as that many ranks, each on a thread of this process, and returns the first rank's study.
Study on_ranks(int ranks, Control control, const std::function<Study(const Control&)>& body);

}  // namespace evopulse::test
