#include "host/ant/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <evopulse/error.hpp>
#include <evopulse/report.hpp>

#include "host/ant/batch.hpp"
#include "host/ant/checks.hpp"
#include "host/ant/host_colony.hpp"
#include "host/ant/litter.hpp"
#include "host/io/bytes.hpp"
#include "host/io/json.hpp"
#include "host/run/stored.hpp"
#include "host/run/workload.hpp"
#include "kernels/ant/gpu/gpu_colony.hpp"
#include "kernels/ant/gpu/walker.hpp"

namespace evopulse::ant {
namespace {

void require_enough_parents(const Settings& settings) {
  const std::uint32_t parents = lineage_of(settings).survivors;
  if (settings.islands == 1 || settings.migrants <= parents) return;
  throw InputError(fmt::format("migrants must be at most the {} ants of an island that have children, not {}", parents,
                               settings.migrants));
}

class AntWorkload : public Workload {
 public:
  AntWorkload(const std::vector<Trail>& trails, const std::vector<Settings>& points, const Control& control,
              std::function<std::shared_ptr<Device>()> make_device)
      : trails_(trails),
        points_(points),
        saves_states_(control.keep_states || !control.out.empty()),
        make_device_(std::move(make_device)) {}

  Study blank_study() const override {
    std::uint64_t fingerprint = 0;
    for (const Trail& trail : trails_) fingerprint = digest(to_text(trail) + std::to_string(trail.steps), fingerprint);
    return {.workload = "ant", .fingerprint = hexadecimal(fingerprint), .best_file = "best.json", .measure = "best"};
  }

  // The trails are stored whole, so that a run folder needs no other file.
  std::string inputs() const override {
    Json trails = Json::array();
    for (const Trail& trail : trails_) {
      trails.push_back({{"name", trail.name}, {"steps", trail.steps}, {"picture", to_text(trail)}});
    }
    return json_text({{"trails", trails}});
  }

  std::vector<Plan> plans(const Backend& backend) const override {
    const bool on_gpu = make_device_ || backend.kind() == BackendKind::cuda;
    const bool names_operators = std::ranges::any_of(points_, has_own_operators);
    const bool sweeps_place =
        std::ranges::any_of(points_, [&](auto& one) { return one.breed_on != points_[0].breed_on; });
    std::vector<Plan> plans;
    for (const Settings& point : points_) {
      NamedValues settings = checked_values(point);
      require_enough_parents(point);
      // The place of breeding decides no result, so a resumed run may change it.
      if (!sweeps_place) std::erase_if(settings, [](const NamedValue& one) { return one.name == "breed_on"; });
      if (names_operators) {
        settings.insert(settings.end(), {{"selection", name_of(point.selection)},
                                         {"crossover", name_of(point.crossover)},
                                         {"mutation", name_of(point.mutation)}});
      }
      plans.push_back(
          {.settings = std::move(settings),
           .columns = history_columns(),
           .steps = point.generations,
           .evaluations_per_step = point.population,
           .migration = {point.islands, point.migrate_every, static_cast<int>(point.migrants)},
           .target = point.stop_at ? std::optional(Target{"best", 1.0 * *point.stop_at}) : std::nullopt,
           .shape = fmt::format("{} {} {}", point.hidden, point.steps.value_or(-1), on_gpu && breeds_on_device(point)),
           .memory = memory_for(point, on_gpu)});
    }
    return plans;
  }

  std::unique_ptr<Batch> start(std::vector<Island> islands, int steps_done, const Backend& backend) const override {
    return start_batch(trails_, points_, std::move(islands), steps_done, backend,
                       make_device_ ? make_device_() : open_device(backend));
  }

  Generation merge(std::size_t /*point*/, std::span<const Generation> islands) const override {
    std::map<std::int64_t, std::int64_t> counts;
    for (const Generation& island : islands) {
      for (const auto [score, count] : island.histogram) counts[score] += count;
    }
    Histogram histogram;
    for (const auto& [score, count] : counts) histogram.push_back({score, count});
    return history_row(static_cast<int>(islands.front().values.front()), std::move(histogram));
  }

  std::string report(const Study& study, const Backend& /*backend*/) const override {
    return report::ant_page(study, trails_);
  }

 private:
  Memory memory_for(const Settings& point, bool on_gpu) const {
    const Lineage lineage = lineage_of(point);
    const bool on_device = on_gpu && breeds_on_device(point);
    const std::uint64_t stored_ants = has_own_operators(point) ? lineage.population : lineage.survivors;
    const std::uint64_t state = stored_ants * ((octet_count(point.hidden) * sizeof(Octet)) + sizeof(std::uint32_t));
    Memory memory{.host = (on_device ? 0 : host_island_bytes(point, lineage)) + (saves_states_ ? 2 * state : 0)};
    if (on_gpu) {
      const std::uint64_t scratch = lineage.population * Walker::scratch_for_ant(most_food_, point.hidden);
      memory.device = std::min(scratch, Walker::kScratchBytes) +
                      (on_device ? gpu_island_bytes(lineage, point.hidden, most_food_ * trails_.size())
                                 : lineage.population * sizeof(std::int32_t));
    }
    return memory;
  }

  const std::vector<Trail>& trails_;
  const std::vector<Settings>& points_;
  int most_food_ = std::ranges::max(trails_, {}, &Trail::food_count).food_count();
  bool saves_states_;
  std::function<std::shared_ptr<Device>()> make_device_;
};

}  // namespace

Study evolve_on(const std::function<std::shared_ptr<Device>()>& make_device, const std::vector<Trail>& trails,
                const std::vector<Settings>& points, const Control& control) {
  require_valid(trails);
  return run_study(AntWorkload(trails, points, control, make_device), control);
}

Study evolve(const std::vector<Trail>& trails, const std::vector<Settings>& points, const Control& control) {
  return evolve_on({}, trails, points, control);
}

std::vector<Trail> stored_trails(const std::string& inputs) {
  const Json document = parse_json(inputs);
  std::vector<Trail> trails;
  for (const Json& stored : document.at("trails")) {
    trails.push_back(parse_trail(stored.at("picture").get<std::string>(), stored.at("name").get<std::string>()));
    trails.back().steps = stored.at("steps").get<int>();
  }
  return trails;
}

Study run_stored(const std::string& inputs, const std::vector<NamedValues>& points, const Control& control) {
  return evolve(stored_trails(inputs), settings_from<Settings>(points), control);
}

}  // namespace evopulse::ant
