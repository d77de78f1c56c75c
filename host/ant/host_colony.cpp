#include "host/ant/host_colony.hpp"

#include <algorithm>

#include "host/ant/litter.hpp"
#include "host/ant/own_operators.hpp"
#include "host/ant/selection.hpp"

namespace evopulse::ant {
namespace {

struct HostIsland {
  const Settings* settings;
  Lineage lineage;
  Best best;
  Ranked parents;
  Rows stock{};  // as in Snapshot
  std::vector<std::uint32_t> survivors{};

  Brood brood(int generation) const { return {lineage, settings->hidden, generation, parents.rows.data()}; }
};

class HostColony : public Colony {
 public:
  HostColony(std::span<const Settings* const> settings, int generations_done, std::vector<Settlement> islands,
             std::unique_ptr<Scorer> scorer, Backend backend)
      : scorer_(std::move(scorer)),
        backend_(std::move(backend)),
        hidden_(settings.front()->hidden),
        octets_(octet_count(hidden_)),
        generation_(generations_done) {
    for (std::size_t at = 0; at < islands.size(); ++at) {
      islands_.push_back(
          {settings[at], islands[at].lineage, std::move(islands[at].best), std::move(islands[at].parents)});
    }
  }

  std::vector<std::vector<Histogram>> advance(std::span<const std::size_t> islands, int /*generations*/) override {
    ++generation_;
    std::vector<Litter> litters;
    std::vector<std::size_t> starts{0};
    for (const std::size_t island : islands) {
      litters.push_back(next_litter(islands_[island]));
      starts.push_back(starts.back() + islands_[island].lineage.population);
    }
    score(litters, starts);

    std::vector<std::vector<Histogram>> histograms(islands.size());
    backend_.parallel_for(islands.size(), 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t at = begin; at < end; ++at) {
        const auto scores = std::span(scores_).subspan(starts[at], starts[at + 1] - starts[at]);
        histograms[at].push_back(keep_survivors(islands_[islands[at]], litters[at], scores));
      }
    });
    return histograms;
  }

  Best best(std::size_t island) override { return islands_[island].best; }

  Snapshot snapshot(std::size_t island) override {
    return {islands_[island].stock, islands_[island].survivors, islands_[island].parents.scores};
  }

  Ranked best_parents(std::size_t island, std::size_t count) override {
    const auto& [rows, scores] = islands_[island].parents;
    return {{rows.begin(), rows.begin() + (count * octets_)},
            {scores.begin(), scores.begin() + std::min(count, scores.size())}};
  }

  void replace_worst_parents(std::size_t island, const Ranked& newcomers) override {
    Ranked& parents = islands_[island].parents;
    std::ranges::copy_backward(newcomers.rows, parents.rows.end());
    if (parents.scores.empty()) return;
    // A user's selection is promised its scores best first.
    std::ranges::copy_backward(newcomers.scores, parents.scores.end());
    const Ranked mixed = parents;
    std::vector<std::uint32_t> order(mixed.scores.size());
    select_best(mixed.scores, order, backend_);
    Litter{{.hidden = hidden_, .parents = mixed.rows.data()}, true}.pick(order, parents.rows, backend_);
    std::ranges::transform(order, parents.scores.begin(), [&](std::uint32_t ant) { return mixed.scores[ant]; });
  }

 private:
  Litter next_litter(HostIsland& island) const {
    Litter litter{island.brood(generation_), has_own_operators(*island.settings)};
    if (litter.is_stored) {
      breed_with_own_operators(*island.settings, litter.brood, island.parents.scores, island.stock, backend_);
      litter.brood.parents = island.stock.data();
    }
    return litter;
  }

  // The backend sees the litters as one population.
  void score(std::span<const Litter> litters, std::span<const std::size_t> starts) {
    const auto source = [&](std::size_t first, std::size_t count, Octet* rows) {
      for (std::size_t at = std::ranges::upper_bound(starts, first) - starts.begin() - 1; count > 0; ++at) {
        const std::size_t some = std::min(count, starts[at + 1] - first);
        litters[at].write(backend_.kind(), first - starts[at], some, rows);
        first += some;
        count -= some;
        rows += some * octets_;
      }
    };
    scores_.resize(starts.back());
    scorer_->score(source, hidden_, scores_);
  }

  Histogram keep_survivors(HostIsland& island, const Litter& litter, std::span<const std::int32_t> scores) const {
    island.survivors.resize(island.lineage.survivors);
    Histogram histogram = select_best(scores, island.survivors, backend_);
    litter.pick(island.survivors, litter.is_stored ? island.parents.rows : island.stock, backend_);
    if (!litter.is_stored) std::swap(island.stock, island.parents.rows);
    if (island.settings->selection) {
      island.parents.scores.resize(island.survivors.size());
      std::ranges::transform(island.survivors, island.parents.scores.begin(), [&](auto ant) { return scores[ant]; });
    }
    if (const int top = scores[island.survivors[0]]; top > island.best.score) {
      island.best = {top, generation_, {island.parents.rows.begin(), island.parents.rows.begin() + octets_}};
    }
    return histogram;
  }

  std::unique_ptr<Scorer> scorer_;
  Backend backend_;
  int hidden_;
  std::size_t octets_;
  int generation_;
  std::vector<HostIsland> islands_;
  std::vector<std::int32_t> scores_;
};

}  // namespace

std::unique_ptr<Colony> make_host_colony(std::span<const Settings* const> settings, int generations_done,
                                         std::vector<Settlement> islands, std::unique_ptr<Scorer> scorer,
                                         const Backend& backend) {
  return std::make_unique<HostColony>(settings, generations_done, std::move(islands), std::move(scorer), backend);
}

std::uint64_t host_island_bytes(const Settings& settings, const Lineage& lineage) {
  const std::uint64_t row = octet_count(settings.hidden) * sizeof(Octet);
  // Users' operators add the stored children, and the children and mates that they work on.
  const std::uint64_t for_ant = sizeof(std::int32_t) + (has_own_operators(settings) ? 3 * row : 0);
  return (lineage.population * for_ant) + (lineage.survivors * ((2 * row) + sizeof(std::uint32_t))) + row;
}

}  // namespace evopulse::ant
