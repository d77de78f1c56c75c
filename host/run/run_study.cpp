#include <algorithm>
#include <deque>
#include <map>

#include <evopulse/error.hpp>

#include "host/run/cohort.hpp"
#include "host/run/stopwatch.hpp"
#include "host/run/store.hpp"
#include "host/run/waves.hpp"
#include "host/run/workload.hpp"

namespace evopulse {
namespace {

// Ranks meet, progress shows and stop requests are heard between turns of about this length.
constexpr double kTurnSeconds = 0.2;

// A checkpoint waits at least this many times what the last one took.
constexpr double kCheckpointPatience = 40;

void check_control(const Control& control) {
  if (control.out.empty() && control.resume) throw InputError("resume needs the folder: give --out");
  if (control.force && control.resume) throw InputError("force and resume contradict each other: give one");
  if (!(control.checkpoint_seconds >= 0)) throw InputError("checkpoint_seconds must be 0 or more");
}

// Each rank plans and cuts waves for itself, so they must start from the same facts.
void require_agreement(const Site& site) {
  const std::string facts = site.ledger.study.backend + " " + site.ledger.info.fingerprint;
  const auto mine = std::as_bytes(std::span(facts));
  if (!std::ranges::equal(site.team.broadcast({mine.begin(), mine.end()}), mine)) {
    throw InputError("the ranks differ in their backend or their input files; give --backend, and share the files");
  }
}

class StudyRunner {
 public:
  explicit StudyRunner(const Site& site) : site_(site) {
    if (!site.control.out.empty()) store_.emplace(site);
    earlier_seconds_ = site.ledger.study.seconds;
  }

  void run() {
    for (Wave& wave : plan_waves(site_)) run_wave(std::move(wave));
    if (store_) store_->write_results();
    for (std::size_t run = 0; run < site_.ledger.study.runs.size(); ++run) keep_states(run);
  }

 private:
  void run_wave(Wave wave) {
    for (std::vector<Placement>& members : wave) {
      Cohort& cohort = cohorts_.emplace_back(site_, std::move(members), states());
      for (std::size_t member = 0; member < cohort.members().size(); ++member) {
        in_memory_[cohort.members()[member].run] = {&cohort, member};
      }
    }
    for (int stride = 1; !std::ranges::all_of(cohorts_, &Cohort::finished);) stride = take_turn(stride);
    conclude();
    for (const auto& [run, place] : in_memory_) keep_states(run);
    in_memory_.clear();
    cohorts_.clear();
  }

  // Returns the stride for the next turn.
  int take_turn(int stride) {
    const Stopwatch turn;
    std::vector<Cohort*> going;
    for (Cohort& cohort : cohorts_) {
      if (!cohort.finished()) going.push_back(&cohort);
    }
    for (Cohort* cohort : going) cohort->advance(stride);
    for (Cohort* cohort : going) cohort->settle();

    const Control& control = site_.control;
    const bool wants_stop = control.on_progress && !control.on_progress(site_.ledger.study, site_.ledger.share_done());
    const std::vector<double> agreed =
        site_.team.greatest({turn.seconds(), wants_stop ? 1.0 : 0.0, clock_.seconds() - next_checkpoint_});
    if (agreed[1] > 0 && !site_.ledger.study.finished()) stop();
    if (store_ && agreed[2] >= 0 && !std::ranges::all_of(cohorts_, &Cohort::finished)) conclude();

    const double wanted = store_ ? std::min(kTurnSeconds, control.checkpoint_seconds) : kTurnSeconds;
    return static_cast<int>(std::clamp(stride * wanted / std::max(agreed[0], 1e-9), 1.0, std::min(stride * 16.0, 1e6)));
  }

  [[noreturn]] void stop() {
    if (!store_) throw Stopped("stopped");
    // The checkpoint comes first: a scheduler may not wait while a large model is put together.
    conclude();
    for (Cohort& cohort : cohorts_) cohort.crown(true);
    store_->write_results();
    site_.team.broadcast({});  // so that no rank ends the job while the leader writes
    throw Stopped("stopped; the same command with --resume continues from " + site_.control.out.string());
  }

  // Brings the ledger and the checkpoint up to date.
  void conclude() {
    const Stopwatch cost;
    for (Cohort& cohort : cohorts_) cohort.crown(false);
    site_.ledger.study.seconds = earlier_seconds_ + clock_.seconds();
    if (!store_) return;
    store_->checkpoint(states());
    const double interval = site_.control.checkpoint_seconds;
    next_checkpoint_ = clock_.seconds() + (interval > 0 ? std::max(interval, kCheckpointPatience * cost.seconds()) : 0);
  }

  void keep_states(std::size_t run) {
    std::vector<Bytes>& kept = site_.ledger.study.runs[run].states;
    if (!site_.control.keep_states || !kept.empty()) return;
    for (int island = 0; island < site_.ledger.plan_of(run).migration.islands; ++island) {
      kept.push_back(site_.team.broadcast(states()(run, island, 0)));
    }
  }

  // From the batch that holds the run, or else from the checkpoint.
  StateSource states() {
    return [this](std::size_t run, int island, int rank) {
      const auto found = in_memory_.find(run);
      if (found == in_memory_.end()) return store_->state(run, island, rank);
      return found->second.first->state(found->second.second, island, rank);
    };
  }

  const Site& site_;
  Stopwatch clock_;
  double earlier_seconds_ = 0;
  double next_checkpoint_ = site_.control.checkpoint_seconds;
  std::optional<Store> store_;
  std::deque<Cohort> cohorts_;
  std::map<std::size_t, std::pair<Cohort*, std::size_t>> in_memory_;  // by run: its cohort, and which member it is
};

}  // namespace

Study run_study(const Workload& workload, const Control& control) {
  check_control(control);
  const Backend backend(control.backend);
  const Team team(control.ranks);
  Ledger ledger(workload, backend, control.repeats);
  const Site site{workload, backend, control, team, ledger};
  require_agreement(site);
  StudyRunner(site).run();
  return std::move(ledger.study);
}

}  // namespace evopulse
