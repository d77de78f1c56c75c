#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <evopulse/backend.hpp>

// What `evopulse bench` times. Each workload checks a backend against the reference first, and throws Error if it
// differs.
namespace evopulse::bench {

struct Request {
  Backend backend;
  std::optional<std::int64_t> population;  // if absent, a size that suits the backend
};

struct Row {
  std::string name;  // the same on every backend, so that they can stand side by side
  std::int64_t population = 0;
  double seconds = 0;
  double work = 0;     // executed in that time
  double skipped = 0;  // not executed, such as dead nodes and stuck ants
  std::string unit;    // of work, such as "ant-steps"
};

// The median wall time of `work`, after a warm-up; slow work is repeated less often.
double median_seconds(const std::function<void()>& work);

std::vector<Row> ants(const Request& request);
std::vector<Row> ant_sweeps(const Request& request);
std::vector<Row> graphs(const Request& request);
std::vector<Row> np_generations(const Request& request);

}  // namespace evopulse::bench
