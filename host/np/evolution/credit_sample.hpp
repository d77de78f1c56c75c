// The few signals on which credit is measured.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <evopulse/np/signals.hpp>

namespace evopulse::np {

// Credit only ranks the nodes of one program, so it need not be precise: one tile of signals will do, and enough
// pulses to cross a short chain of nodes.
inline constexpr std::size_t kCreditSignals = 32;
inline int credit_pulses(int pulses) { return std::min(pulses, 5); }

// The signals, sorted by their labels or targets.
template <class Key>
std::vector<std::size_t> in_order_of(const std::vector<Key>& keys) {
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t signal) { return std::pair(keys[signal], signal); });
  return order;
}

// Up to `count` of `sorted`, evenly spaced, and so stratified by whatever it is sorted by.
inline std::vector<std::size_t> evenly_spaced(std::span<const std::size_t> sorted, std::size_t count) {
  std::vector<std::size_t> chosen(std::min(count, sorted.size()));
  for (std::size_t pick = 0; pick < chosen.size(); ++pick) {
    chosen[pick] = sorted[(2 * pick + 1) * sorted.size() / (2 * chosen.size())];
  }
  return chosen;
}

template <class Item>
std::vector<Item> items_at(const std::vector<Item>& items, std::span<const std::size_t> indices) {
  std::vector<Item> chosen(indices.size());
  std::ranges::transform(indices, chosen.begin(), [&](std::size_t index) { return items[index]; });
  return chosen;
}

inline Signals signals_at(const Signals& signals, std::span<const std::size_t> indices) {
  Signals chosen{.channels = signals.channels};
  for (const std::size_t index : indices) {
    const std::span<Sample> samples = chosen.append(signals.length(index));
    std::copy_n(&signals.samples[signals.starts[index]], samples.size(), samples.begin());
  }
  return chosen;
}

}  // namespace evopulse::np
