#include <algorithm>

#include "bench/bench.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::bench {

double median_seconds(const std::function<void()>& work) {
  constexpr std::size_t kFewest = 3;
  constexpr std::size_t kMost = 101;
  constexpr double kPatience = 0.5;
  work();
  std::vector<double> times;
  for (const Stopwatch total; times.size() < kFewest || (times.size() < kMost && total.seconds() < kPatience);) {
    const Stopwatch once;
    work();
    times.push_back(once.seconds());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace evopulse::bench
