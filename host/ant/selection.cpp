#include "host/ant/selection.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace evopulse::ant {

Histogram select_best(std::span<const std::int32_t> scores, std::span<std::uint32_t> best, const Backend& backend) {
  constexpr std::size_t kLeastShare = 1U << 14U;
  const std::size_t shares = std::clamp<std::size_t>(scores.size() / kLeastShare, 1, backend.threads());
  const auto for_each_ant = [&](std::vector<std::vector<std::uint32_t>>& tables, const auto& visit) {
    backend.parallel_for(shares, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t share = begin; share < end; ++share) {
        const std::size_t last = scores.size() * (share + 1) / shares;
        for (std::size_t ant = scores.size() * share / shares; ant < last; ++ant)
          visit(tables[share], scores[ant], ant);
      }
    });
  };

  std::vector<std::vector<std::uint32_t>> places(shares);  // by share and score: first counts, then where each goes
  for_each_ant(places, [](std::vector<std::uint32_t>& counts, std::size_t score, std::size_t /*ant*/) {
    if (score >= counts.size()) counts.resize(score + 1);
    ++counts[score];
  });
  std::size_t bins = 0;
  for (const auto& counts : places) bins = std::max(bins, counts.size());

  Histogram histogram;
  std::uint32_t ahead = 0;
  for (std::size_t score = bins; score-- > 0;) {
    const std::uint32_t better = ahead;
    for (auto& counts : places) {
      if (score < counts.size()) ahead += std::exchange(counts[score], ahead);
    }
    if (ahead > better) histogram.push_back({static_cast<std::int64_t>(score), ahead - better});
  }
  std::ranges::reverse(histogram);

  for_each_ant(places, [best](std::vector<std::uint32_t>& next, std::size_t score, std::size_t ant) {
    if (next[score] < best.size()) best[next[score]++] = ant;
  });
  return histogram;
}

}  // namespace evopulse::ant
