#include "kernels/ant/gpu/gpu_colony.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <evopulse/error.hpp>

#include "kernels/ant/gpu/walker.hpp"
#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {
namespace {

constexpr int kDeepestQueue = 64;

int bits_for(std::uint64_t most) { return static_cast<int>(std::bit_width(most)); }

// Enough generations to hide the wait for the host, and few enough to answer a signal at once.
int queue_depth_for(std::span<const Trail> trails, std::uint64_t ants, std::size_t tallies) {
  constexpr double kAntSteps = 1e10;
  constexpr double kTallies = 1U << 20U;
  double steps = 0;
  for (const Trail& trail : trails) steps += trail.steps;
  const double depth =
      std::min(kAntSteps / (steps * static_cast<double>(ants)), kTallies / static_cast<double>(tallies));
  return static_cast<int>(std::clamp<double>(depth, 1, kDeepestQueue));
}

Histogram histogram_from(std::span<const std::uint32_t> at_least) {
  Histogram histogram;
  for (std::size_t score = 0; score < at_least.size() && at_least[score] > 0; ++score) {
    const std::uint32_t count = at_least[score] - (score + 1 < at_least.size() ? at_least[score + 1] : 0);
    if (count > 0) histogram.push_back({static_cast<std::int64_t>(score), count});
  }
  return histogram;
}

class GpuColony : public Colony {
 public:
  GpuColony(std::span<const Trail> trails, int hidden, int generations_done, const std::vector<Settlement>& islands,
            std::shared_ptr<Device> device)
      : device_(std::move(device)),
        walker_(trails, *device_),
        hidden_(hidden),
        octets_(octet_count(hidden)),
        generation_(generations_done) {
    std::uint64_t survivors = 0;
    std::uint32_t most_ants = 0;
    for (const Settlement& island : islands) {
      records_.push_back(
          {island.lineage, ants_, survivors, island.stop_at, generation_, island.best.score, island.best.generation});
      ants_ += island.lineage.population;
      survivors += island.lineage.survivors;
      most_ants = std::max(most_ants, island.lineage.population);
      most_survivors_ = std::max(most_survivors_, island.lineage.survivors);
    }
    const int most = most_score(trails);
    ranks_ = {most, bits_for(most_ants - 1), bits_for(std::max(most, 1))};
    key_bits_ = ranks_.index_bits + ranks_.score_bits + bits_for(islands.size() - 1);
    if (key_bits_ > 64) throw CapacityError("these runs are too many and too large to rank in one batch");
    queue_depth_ = queue_depth_for(trails, ants_, islands.size() * scores());
    allocate(survivors);
    for (std::size_t island = 0; island < islands.size(); ++island) {
      parents_of(generation_ + 1).write(islands[island].parents.rows, records_[island].first_survivor * octets_);
      best_.write(islands[island].best.row, island * octets_);
    }
  }

  int queue_depth() const override { return queue_depth_; }

  std::vector<std::vector<Histogram>> advance(std::span<const std::size_t> islands, int generations) override {
    const int done = generation_;
    for (const std::size_t island : islands) records_[island].last_generation = done + generations;
    device_records_.write(records_);
    const std::size_t tallies = records_.size() * scores();
    std::vector<std::uint32_t> at_least(generations * tallies);
    at_least_.reserve(at_least.size());
    for (int queued = 0; queued < generations; ++queued) queue_generation(at_least_.data() + (queued * tallies));
    at_least_.read(at_least);
    device_records_.read(records_);

    std::vector<std::vector<Histogram>> histograms;
    for (const std::size_t island : islands) {
      std::vector<Histogram>& history = histograms.emplace_back();
      for (int queued = 0; done + queued < records_[island].last_generation; ++queued) {
        history.push_back(histogram_from({&at_least[(queued * tallies) + (island * scores())], scores()}));
      }
    }
    return histograms;
  }

  Best best(std::size_t island) override {
    Best best{records_[island].best_score, records_[island].best_generation, Rows(octets_)};
    best_.read(best.row, island * octets_);
    return best;
  }

  Snapshot snapshot(std::size_t island) override {
    const IslandRecord& record = records_[island];
    Snapshot snapshot{Rows(record.last_generation == 1 ? 0 : record.lineage.survivors * octets_),
                      std::vector<std::uint32_t>(record.lineage.survivors)};
    parents_of(record.last_generation).read(snapshot.stock, record.first_survivor * octets_);
    survivors_.read(snapshot.survivors, record.first_survivor);
    return snapshot;
  }

  Ranked best_parents(std::size_t island, std::size_t count) override {
    Ranked best{Rows(count * octets_)};
    parents_of(generation_ + 1).read(best.rows, records_[island].first_survivor * octets_);
    return best;
  }

  void replace_worst_parents(std::size_t island, const Ranked& newcomers) override {
    const IslandRecord& record = records_[island];
    const std::size_t end = (record.first_survivor + record.lineage.survivors) * octets_;
    parents_of(generation_ + 1).write(newcomers.rows, end - newcomers.rows.size());
  }

 private:
  std::size_t scores() const { return ranks_.most_score + 1; }

  // The two buffers take turns, so an island that has halted keeps the parents of its last generation.
  DeviceArray<Octet>& parents_of(int generation) { return parents_[generation % 2]; }

  void allocate(std::uint64_t survivors) {
    for (DeviceArray<Octet>& parents : parents_) parents.reserve(survivors * octets_);
    survivors_.reserve(survivors);
    const std::size_t aligned = round_up<std::size_t>(ants_, 32);
    keys_ = key_memory_.reserve(2 * aligned);
    spare_keys_ = keys_ + aligned;
    best_.reserve(records_.size() * octets_);
    device_records_.reserve(records_.size());
    // A halted island writes no tallies, but they are copied with the others.
    const std::size_t tallies = queue_depth_ * records_.size() * scores();
    device_->fill(at_least_.reserve(tallies), 0, tallies * sizeof(std::uint32_t));
  }

  void queue_generation(std::uint32_t* at_least) {
    ++generation_;
    Broods broods{device_records_.data(),
                  static_cast<std::uint32_t>(records_.size()),
                  generation_,
                  parents_of(generation_).data(),
                  ranks_,
                  keys_};
    walker_.walk({.hidden = hidden_, .ants = ants_, .broods = broods});
    // The keys start in order of index and the sort is stable, so the index's bits need no pass.
    device_->sort(keys_, spare_keys_, ants_, ranks_.index_bits, key_bits_);
    broods.keys = keys_;
    device_->launch(KeepLaunch{hidden_, broods, most_survivors_, parents_of(generation_ + 1).data(), survivors_.data(),
                               at_least, best_.data()});
  }

  std::shared_ptr<Device> device_;
  Walker walker_;
  int hidden_;
  std::size_t octets_;
  int generation_;
  std::vector<IslandRecord> records_;
  std::uint64_t ants_ = 0;
  std::uint32_t most_survivors_ = 0;
  RankKeys ranks_;
  int key_bits_ = 0;
  int queue_depth_ = 1;

  DeviceArray<IslandRecord> device_records_{*device_};
  std::array<DeviceArray<Octet>, 2> parents_{DeviceArray<Octet>(*device_), DeviceArray<Octet>(*device_)};
  DeviceArray<std::uint32_t> survivors_{*device_};
  DeviceArray<std::uint64_t> key_memory_{*device_};
  std::uint64_t* keys_ = nullptr;
  std::uint64_t* spare_keys_ = nullptr;
  DeviceArray<std::uint32_t> at_least_{*device_};
  DeviceArray<Octet> best_{*device_};
};

}  // namespace

std::unique_ptr<Colony> make_gpu_colony(std::span<const Trail> trails, int hidden, int generations_done,
                                        const std::vector<Settlement>& islands, std::shared_ptr<Device> device) {
  return std::make_unique<GpuColony>(trails, hidden, generations_done, islands, std::move(device));
}

std::uint64_t gpu_island_bytes(const Lineage& lineage, int hidden, int most_score) {
  const std::uint64_t row = octet_count(hidden) * sizeof(Octet);
  const std::uint64_t for_ant = (2 * sizeof(std::uint64_t)) + 1;  // two keys, and the sort's own tables
  return (lineage.population * for_ant) + (lineage.survivors * ((2 * row) + sizeof(std::uint32_t))) + row +
         ((most_score + 1) * sizeof(std::uint32_t));
}

}  // namespace evopulse::ant
