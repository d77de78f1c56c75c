#include <cmath>

#include <evopulse/error.hpp>

#include "host/np/evolution/draft.hpp"

namespace evopulse::np {

std::vector<std::int32_t> credit_targets(std::span<const double> targets) {
  if (!std::ranges::all_of(targets, [](double target) { return std::isfinite(target); })) {
    throw InputError("targets must be finite");
  }
  std::vector<std::int32_t> values(targets.size());
  if (targets.empty()) return values;
  const auto [lowest, highest] = std::ranges::minmax(targets);
  const double half_range = highest / 2 - lowest / 2;  // halved, so that no difference overflows
  for (std::size_t signal = 0; signal < targets.size() && half_range > 0; ++signal) {
    values[signal] = static_cast<std::int32_t>((targets[signal] / 2 - lowest / 2) / half_range * kFullResponse);
  }
  return values;
}

float correlation(const Moments& node, const TargetMoments& target) {
  const LineFit line = fit_line(node, target);
  return std::copysign(std::sqrt(static_cast<float>(line.r_squared)), static_cast<float>(line.slope));
}

void pass_credit_back(const Program& program, std::span<Credit> credit) {
  for (Credit& node : credit) node.passed = node.own();
  Arcs arcs(program);
  arcs.keep_if([](const Arc& arc) { return arc.used; });
  for (bool changed = true; changed;) {
    changed = false;
    for (const Arc& arc : arcs) {
      changed |= credit[arc.to].passed > credit[arc.from].passed;
      credit[arc.from].passed = std::max(credit[arc.from].passed, credit[arc.to].passed);
    }
  }
}

}  // namespace evopulse::np
