#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/evaluator.hpp>
#include <evopulse/random.hpp>

namespace evopulse::ant {

// Besides uniform ants, there are those that seldom turn and so eat much, those whose sums run to the limits and
// back, and those with only the ends of the range and values beside the threshold.
inline void add_random_ant(Random& random, Population& ants) {
  const std::vector<int> edges{-kOne, kOne, kOne, 0, kThreshold, kThreshold - 1, -1, 1};
  const int units = unit_count(ants.hidden);
  const std::uint32_t style = random.below(4);
  const int turning_source = static_cast<int>(random.below(2 * source_count(ants.hidden)));
  std::vector<int> signs(units);
  for (int& sign : signs) sign = random.chance(0.6) ? 1 : -1;
  for (int source = 0; source < source_count(ants.hidden); ++source) {
    for (int unit = 0; unit < units; ++unit) {
      const int uniform = static_cast<int>(random.below((2 * kOne) + 1)) - kOne;
      const int walker = unit == units - 1 ? std::abs(uniform) : uniform / (unit < ants.hidden ? 1 : 3);
      const int extreme = signs[unit] * (source <= turning_source ? kOne : -kOne);
      ants.weights.push_back(std::array{uniform, walker, extreme, edges[random.below(edges.size())]}[style]);
    }
  }
}

inline Population random_ants(Random& random, std::size_t count, int hidden) {
  Population ants{hidden, {}};
  while (ants.size() < count) add_random_ant(random, ants);
  return ants;
}

inline Trail random_trail(Random& random, int width, int height, double share, int steps) {
  Trail trail{"random", width, height, {}, static_cast<int>(random.below(width * height)), steps};
  for (int cell = 0; cell < width * height; ++cell) trail.food.push_back(cell != trail.start && random.chance(share));
  return trail;
}

inline std::vector<std::int32_t> reference_scores(const std::vector<Trail>& trails, const Population& ants) {
  return Evaluator(trails, Backend({BackendKind::reference, 0, 1})).score(ants);
}

}  // namespace evopulse::ant
