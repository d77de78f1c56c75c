#include "host/ant/batch.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <evopulse/error.hpp>

#include "host/ant/host_colony.hpp"
#include "host/ant/island_state.hpp"
#include "host/io/bytes.hpp"
#include "kernels/ant/gpu/gpu_colony.hpp"
#include "kernels/ant/gpu/gpu_scorer.hpp"

namespace evopulse::ant {
namespace {

Settlement settle(const Settings& settings, const Island& island, int generations_done, const Backend& backend) {
  Settlement settlement{lineage_of(settings, island.seed, island.index),
                        settings.stop_at.value_or(std::numeric_limits<int>::max())};
  if (generations_done == 0) return settlement;
  IslandState state = island_state_from(island.state);
  if (state.lineage != settlement.lineage || state.hidden != settings.hidden || state.generation != generations_done ||
      state.last.scores.empty() == static_cast<bool>(settings.selection)) {
    throw InputError("the stored state of the ants belongs to another run");
  }
  state.litter().pick(state.last.survivors, settlement.parents.rows, backend);
  settlement.parents.scores = std::move(state.last.scores);
  settlement.best = std::move(state.best);
  return settlement;
}

// A colony, in the run loop's terms.
class AntBatch : public Batch {
 public:
  AntBatch(const std::vector<Trail>& trails, std::span<const Settings> points, std::vector<Island> islands,
           int generations_done, const Backend& backend, const std::shared_ptr<Device>& device)
      : generations_(islands.size(), generations_done) {
    std::vector<Settlement> settlements;
    for (Island& island : islands) {
      settings_.push_back(&points[island.point]);
      settlements.push_back(settle(points[island.point], island, generations_done, backend));
      lineages_.push_back(settlements.back().lineage);
      island.state = Bytes();
    }
    const Settings& shared = *settings_.front();
    const std::vector<Trail> walked = with_steps(trails, shared.steps);
    is_thread_safe_ = !device || !breeds_on_device(shared);
    if (!is_thread_safe_) {
      colony_ = make_gpu_colony(walked, shared.hidden, generations_done, settlements, device);
    } else {
      auto scorer = device ? std::make_unique<GpuScorer>(walked, device, backend) : make_scorer(walked, backend);
      colony_ = make_host_colony(settings_, generations_done, std::move(settlements), std::move(scorer), backend);
    }
  }

  int queue_depth() const override { return colony_->queue_depth(); }
  bool is_thread_safe() const override { return is_thread_safe_; }

  std::vector<std::vector<Generation>> advance(std::span<const std::size_t> islands, int steps) override {
    std::vector<std::vector<Histogram>> histograms = colony_->advance(islands, steps);
    std::vector<std::vector<Generation>> rows(islands.size());
    for (std::size_t at = 0; at < islands.size(); ++at) {
      for (Histogram& one : histograms[at])
        rows[at].push_back(history_row(++generations_[islands[at]], std::move(one)));
    }
    return rows;
  }

  Champion champion(std::size_t island) override {
    const Best best = colony_->best(island);
    const int hidden = settings_[island]->hidden;
    Ant ant{hidden, std::vector<std::int16_t>(weight_count(hidden))};
    unpack(best.row.data(), hidden, ant.weights);
    return {.merit = {static_cast<double>(best.score), -static_cast<double>(best.generation)},
            .results = {{"best_score", std::int64_t{best.score}}, {"best_generation", std::int64_t{best.generation}}},
            .best = to_json(ant)};
  }

  void save(std::size_t island, ByteWriter& writer) override {
    const Settings& settings = *settings_[island];
    put_state(writer, {lineages_[island], settings.hidden, generations_[island], has_own_operators(settings),
                       colony_->best(island), colony_->snapshot(island)});
  }

  Bytes emigrants(std::size_t island) override {
    const Ranked best = colony_->best_parents(island, settings_[island]->migrants);
    ByteWriter writer;
    writer.put_all(best.rows);
    writer.put_all(best.scores);
    return writer.take();
  }

  void immigrate(std::size_t island, const Bytes& migrants) override {
    ByteReader reader(migrants);
    colony_->replace_worst_parents(island, {reader.get_all<Rows>(), reader.get_all<std::vector<std::int32_t>>()});
  }

 private:
  std::vector<const Settings*> settings_;
  std::vector<Lineage> lineages_;
  std::vector<int> generations_;
  bool is_thread_safe_ = false;
  std::unique_ptr<Colony> colony_;
};

}  // namespace

Lineage lineage_of(const Settings& settings, std::uint64_t seed, int island) {
  const double share = settings.selection ? 1 : settings.selective_strength;  // a user's selection may choose any ant
  const double survivors = std::max(std::round(share * static_cast<double>(settings.population)), 1.0);
  return {RandomKey{seed}.split(island).bits, static_cast<std::uint32_t>(settings.population),
          static_cast<std::uint32_t>(survivors), static_cast<int>(settings.mutation_factor * kOne),
          settings.direct_links};
}

bool breeds_on_device(const Settings& settings) {
  return settings.breed_on == "device" && !has_own_operators(settings);
}

std::vector<std::string> history_columns() { return {"generation", "best", "mean", "nonzero", "nonzero_mean"}; }

Generation history_row(int generation, Histogram histogram) {
  std::int64_t ants = 0;
  std::int64_t nonzero = 0;
  std::int64_t eaten = 0;
  for (const auto [score, count] : histogram) {
    ants += count;
    nonzero += score > 0 ? count : 0;
    eaten += score * count;
  }
  const auto mean_over = [eaten](std::int64_t count) {
    return static_cast<double>(eaten) / static_cast<double>(std::max<std::int64_t>(count, 1));
  };
  return {{static_cast<double>(generation), static_cast<double>(histogram.back().score), mean_over(ants),
           static_cast<double>(nonzero), mean_over(nonzero)},
          std::move(histogram)};
}

std::unique_ptr<Batch> start_batch(const std::vector<Trail>& trails, std::span<const Settings> points,
                                   std::vector<Island> islands, int generations_done, const Backend& backend,
                                   const std::shared_ptr<Device>& device) {
  return std::make_unique<AntBatch>(trails, points, std::move(islands), generations_done, backend, device);
}

}  // namespace evopulse::ant
