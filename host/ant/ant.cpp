#include <evopulse/ant/ant.hpp>

#include <fmt/format.h>

#include <evopulse/error.hpp>

#include "host/ant/checks.hpp"
#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {

void require_shape(std::size_t weights, std::size_t ants, int hidden) {
  if (hidden < 0 || hidden > kMostHidden) {
    throw InputError(fmt::format("hidden must be from 0 to {}, not {}", kMostHidden, hidden));
  }
  if (weights == ants * weight_count(hidden)) return;
  throw InputError(fmt::format("weights: {} numbers are needed, {} x {} x {}, not {}", ants * weight_count(hidden),
                               ants, source_count(hidden), unit_count(hidden), weights));
}

void throw_bad_weight(std::uint64_t place, int hidden, std::string_view value, bool in_1024ths) {
  const std::uint64_t within = place % weight_count(hidden);
  throw InputError(fmt::format("weights[{}][{}][{}] is {}, but a weight lies in {}", place / weight_count(hidden),
                               within / unit_count(hidden), within % unit_count(hidden), value,
                               in_1024ths ? "[-1024, 1024] as a 16-bit integer" : "[-1, 1]"));
}

Ant Population::operator[](std::size_t ant) const {
  const auto own = std::span(weights).subspan(ant * weight_count(hidden), weight_count(hidden));
  return {hidden, {own.begin(), own.end()}};
}

int hidden_of(std::size_t sources, std::size_t units) {
  if (sources >= kSenses && sources <= source_count(kMostHidden) && units == sources - kSenses + kOutputs) {
    return static_cast<int>(sources) - kSenses;
  }
  throw InputError(fmt::format("weights are {} x {} for each ant, but must be (H + 2) x (H + 3), with H from 0 to {}",
                               sources, units, kMostHidden));
}

Ant make_ant(int hidden, std::span<const double> weights) {
  require_shape(weights.size(), 1, hidden);
  Ant ant{hidden, {}};
  for (const double weight : weights) {
    if (!is_weight(weight)) throw_bad_weight(ant.weights.size(), hidden, fmt::to_string(weight), false);
    ant.weights.push_back(to_1024ths(weight));
  }
  return ant;
}

Walk walk(const Ant& ant, const Trail& trail) {
  require_valid(trail);
  require_shape(ant.weights.size(), 1, ant.hidden);
  for (std::size_t at = 0; at < ant.weights.size(); ++at) {
    if (!is_weight(ant.weights[at])) throw_bad_weight(at, ant.hidden, fmt::to_string(ant.weights[at]), true);
  }
  return trace_walk(ant, trail);
}

}  // namespace evopulse::ant
