#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include <evopulse/ant/evaluator.hpp>
#include <evopulse/ant/trail.hpp>
#include <evopulse/backend.hpp>

#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {

// Writes the rows of `count` ants from `first` on. A backend asks for each piece just before it scores it, from
// several threads at once, so that a population need never lie in memory whole.
using AntSource = std::function<void(std::size_t first, std::size_t count, Octet* rows)>;

// One backend, ready for some trails.
class Scorer {
 public:
  virtual ~Scorer() = default;

  virtual void score(const AntSource& source, int hidden, std::span<std::int32_t> scores) = 0;
};

std::unique_ptr<Scorer> make_scorer(std::span<const Trail> trails, const Backend& backend);

std::unique_ptr<Scorer> make_reference_scorer(std::span<const Trail> trails, const Backend& backend);
std::unique_ptr<Scorer> make_simd_scorer(std::span<const Trail> trails, const Backend& backend);

// `walk`, for an ant and a trail that are known to be valid.
Walk trace_walk(const Ant& ant, Trail trail);

// No ant can eat more than this.
int most_score(std::span<const Trail> trails);

}  // namespace evopulse::ant
