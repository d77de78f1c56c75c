#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <evopulse/dataset.hpp>
#include <evopulse/error.hpp>
#include <evopulse/random.hpp>

namespace evopulse {
namespace {

constexpr std::uint64_t kHoldOutStream = 0x686F6C64;

using Unit = std::span<const std::size_t>;  // signals that stay together

// Sorts `order`, a list of all the signals, by group, and returns the groups in a random order.
std::vector<Unit> shuffled_units(const Dataset& data, std::vector<std::size_t>& order, std::uint64_t seed) {
  const auto group_of = [&](std::size_t signal) { return data.groups.empty() ? signal : data.groups[signal]; };
  std::ranges::sort(order, {}, [&](std::size_t signal) { return std::pair(group_of(signal), signal); });
  std::vector<Unit> units;
  for (std::size_t start = 0, end = 0; start < order.size(); start = end) {
    while (end < order.size() && group_of(order[end]) == group_of(order[start])) ++end;
    units.emplace_back(order.data() + start, end - start);
  }
  Random random(RandomKey{seed}.split(kHoldOutStream));
  for (std::size_t left = units.size(); left > 1; --left) std::swap(units[left - 1], units[random.below(left)]);
  return units;
}

// How many signals of each class are held out so far, against how many should be.
class Quotas {
 public:
  Quotas(const Dataset& data, double fraction)
      : data_(data), fraction_(fraction), totals_(class_counts(data)), held_(totals_.size()) {}

  // Takes a unit if it leaves each class something to train on and, unless `anyway`, brings the shares closer.
  bool take(Unit unit, bool anyway) {
    std::map<std::uint32_t, std::size_t> counts;
    for (const std::size_t signal : unit) ++counts[data_.labels[signal]];
    double gain = 0;
    for (const auto& [label, count] : counts) {
      if (held_[label] + count == totals_[label]) return false;
      gain += distance(label, held_[label]) - distance(label, held_[label] + count);
    }
    if (gain < 0 && !anyway) return false;
    for (const auto& [label, count] : counts) held_[label] += count;
    return true;
  }

 private:
  double distance(std::uint32_t label, std::size_t held) const {
    const auto total = static_cast<double>(totals_[label]);
    return std::abs(static_cast<double>(held) - std::max(1.0, fraction_ * total)) / total;
  }

  const Dataset& data_;
  double fraction_;
  std::vector<std::size_t> totals_;
  std::vector<std::size_t> held_;
};

}  // namespace

Split hold_out(const Dataset& data, double fraction, std::uint64_t seed) {
  if (std::isnan(fraction) || fraction <= 0 || fraction >= 1) {
    throw InputError(fmt::format("the validation share must lie between 0 and 1, not {}", fraction));
  }
  if (!data.labelled()) throw InputError("signals without labels cannot be held out for validation");
  std::vector<std::size_t> order(data.size());
  std::iota(order.begin(), order.end(), 0);
  const std::vector<Unit> units = shuffled_units(data, order, seed);

  Quotas quotas(data, fraction);
  std::vector<std::size_t> held;
  for (const Unit unit : units) {
    if (quotas.take(unit, false)) held.insert(held.end(), unit.begin(), unit.end());
  }
  // Every group may be far larger than the share that was asked for.
  for (const Unit unit : units) {
    if (held.empty() && quotas.take(unit, true)) held.assign(unit.begin(), unit.end());
  }
  if (held.empty()) {
    throw InputError(fmt::format("nothing can be held out for validation: each {} holds all the signals of some class",
                                 data.groups.empty() ? "signal" : "group"));
  }
  std::ranges::sort(held);
  std::ranges::sort(order);
  std::vector<std::size_t> kept;
  std::ranges::set_difference(order, held, std::back_inserter(kept));
  return {subset(data, kept), subset(data, held)};
}

}  // namespace evopulse
