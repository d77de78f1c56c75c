#pragma once

#include <optional>

#include <evopulse/ant/trail.hpp>

#include "kernels/ant/food.hpp"

namespace evopulse::ant {

// A trail as the SIMD kernel reads it.
struct Course {
  explicit Course(const Trail& trail)
      : width(trail.width),
        height(trail.height),
        start(trail.start),
        steps(trail.steps),
        numbers(number_food(trail)),
        hash(hash_food(numbers)) {}

  int width;
  int height;
  int start;
  int steps;
  FoodNumbers numbers;
  std::optional<FoodHash> hash;
};

}  // namespace evopulse::ant
