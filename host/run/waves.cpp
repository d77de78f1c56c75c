#include "host/run/waves.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/portable.hpp"

namespace evopulse {
namespace {

// In doubles, which an absurd request cannot overflow.
struct Load {
  double host = 0;
  double device = 0;
};

// What a run adds to its busiest rank.
Load load_of(const Plan& plan, const Team& team) {
  const double islands = divide_up(plan.migration.islands, team.size());
  return {islands * static_cast<double>(plan.memory.host), islands * static_cast<double>(plan.memory.device)};
}

void require_room(const Site& site) {
  Load most;
  for (const Plan& plan : site.ledger.plans) {
    const Load load = load_of(plan, site.team);
    const int neighbours = std::min(site.team.on_this_machine(), plan.migration.islands * site.ledger.repeats);
    most = {std::max(most.host, load.host * neighbours), std::max(most.device, load.device)};
  }
  const auto bytes = [](double amount) { return static_cast<std::uint64_t>(std::min(amount, 0x1p63)); };
  site.backend.require_memory({bytes(most.host), bytes(most.device)}, "this population");
}

// Cores gain nothing from more runs than keep them busy, and lose their caches. But ranks wait for each other at the
// end of a wave, and it costs a pass over all runs or a checkpoint, so there are never very many.
double enough_for_cores(const Site& site) {
  constexpr double kBytesPerThread = 16 << 20;
  const double most_waves = site.control.out.empty() ? 64 : 4;
  double all = 0;
  for (const Plan& plan : site.ledger.plans) all += load_of(plan, site.team).host * site.ledger.repeats;
  return std::max(kBytesPerThread * site.backend.threads() * site.team.size(), all / most_waves);
}

Load budget(const Site& site) {
  const auto limit = static_cast<double>(site.control.memory_limit);
  if (limit > 0 || site.ledger.study.runs.size() == 1) return {limit, limit};
  // A wave of a quarter of the host is as fast as a larger one, and leaves room for histories and checkpoints.
  const Memory free = site.backend.free_memory();
  double host = 0.25 * static_cast<double>(free.host) / site.team.on_this_machine();
  if (site.backend.kind() != BackendKind::cuda) host = std::min(host, enough_for_cores(site));
  const std::vector<double> least = site.team.greatest({-host, -0.75 * static_cast<double>(free.device)});
  return {-least[0], -least[1]};
}

Wave into_cohorts(const std::vector<Placement>& runs, const Ledger& ledger) {
  std::map<std::tuple<std::string, int, int, int, int, bool>, std::vector<Placement>> alike;
  for (const Placement& at : runs) {
    const Plan& plan = ledger.plan_of(at.run);
    alike[{plan.shape, ledger.steps_done(at.run), plan.steps, plan.migration.islands, plan.migration.every,
           plan.target.has_value()}]
        .push_back(at);
  }
  Wave wave;
  for (auto& [kind, members] : alike) wave.push_back(std::move(members));
  return wave;
}

}  // namespace

std::deque<Wave> plan_waves(const Site& site) {
  require_room(site);
  const Load room = budget(site);
  const bool on_gpu = site.backend.kind() == BackendKind::cuda;
  std::deque<Wave> waves;
  std::vector<Placement> runs;
  std::vector<Load> loads(site.team.size());
  int next_rank = 0;
  for (std::size_t run = 0; run < site.ledger.study.runs.size(); ++run) {
    if (site.ledger.study.runs[run].finished) continue;
    const Plan& plan = site.ledger.plan_of(run);
    const Load more = load_of(plan, site.team);
    const Placement at{run, next_rank};
    const int ranks = std::min(plan.migration.islands, site.team.size());
    bool fits = true;
    for (int island = 0; island < ranks; ++island) {
      const Load& load = loads[at.rank_of(island, site.team)];
      const bool is_idle = load.host == 0 && load.device == 0;
      fits &= is_idle || (load.host + more.host <= room.host && (!on_gpu || load.device + more.device <= room.device));
    }
    if (!fits) {
      waves.push_back(into_cohorts(std::exchange(runs, {}), site.ledger));
      loads.assign(loads.size(), {});
    }
    for (int island = 0; island < ranks; ++island) {
      Load& load = loads[at.rank_of(island, site.team)];
      load = {load.host + more.host, load.device + more.device};
    }
    runs.push_back(at);
    next_rank = at.rank_of(plan.migration.islands, site.team);
  }
  waves.push_back(into_cohorts(runs, site.ledger));
  return waves;
}

}  // namespace evopulse
