#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/evaluator.hpp>
#include <evopulse/random.hpp>

namespace evopulse::ant {

// A third of the ants have uniform weights. The others have those that reach the limits of the sums: all at one end of
// the range, or only ends and values beside the threshold.
inline Population random_ants(Random& random, std::size_t count, int hidden) {
  const std::vector<int> edges{-kOne, kOne, kOne, 0, kThreshold, kThreshold - 1, -1, 1};
  Population ants{hidden, {}};
  for (std::size_t ant = 0; ant < count; ++ant) {
    const std::uint32_t style = random.below(3);
    std::vector<int> signs(unit_count(hidden));
    for (int& sign : signs) sign = random.chance(0.7) ? 1 : -1;
    const int turning_source = static_cast<int>(random.below(2 * source_count(hidden)));
    for (int source = 0; source < source_count(hidden); ++source) {
      for (const int sign : signs) {
        const int uniform = static_cast<int>(random.below((2 * kOne) + 1)) - kOne;
        const int extreme = sign * (source <= turning_source ? kOne : -kOne);
        ants.weights.push_back(style == 0 ? uniform : (style == 1 ? extreme : edges[random.below(edges.size())]));
      }
    }
  }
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
