#include "host/python/slices.hpp"

#include <algorithm>

#include "host/python/gil.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::python {

void in_slices(std::size_t total, double safe_count, const std::function<void(std::size_t, std::size_t)>& body) {
  constexpr double kSliceSeconds = 0.1;
  constexpr double kMostGrowth = 32;
  double wanted = std::max(safe_count, 1.0);
  for (std::size_t first = 0; first < total;) {
    // A short last slice would leave threads idle, so the one before takes it along.
    const std::size_t left = total - first;
    const std::size_t count = static_cast<double>(left) < 2 * wanted ? left : static_cast<std::size_t>(wanted);
    {
      const Unlocked unlocked;
      const Stopwatch clock;
      body(first, count);
      wanted *= std::clamp(kSliceSeconds / clock.seconds(), 1.0, kMostGrowth);
    }
    raise_pending_signal();
    first += count;
  }
}

}  // namespace evopulse::python
