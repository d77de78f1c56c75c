#include "host/run/runner.hpp"

#include <algorithm>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

// Ranks meet, progress shows and stop requests are heard between turns of about this length.
constexpr double kTurnSeconds = 0.2;

// A checkpoint waits at least this many times what the last one took.
constexpr double kCheckpointPatience = 40;

BackendOptions checked_backend(const Control& control) {
  if (control.out.empty() && control.resume) throw InputError("resume needs the folder: give --out");
  if (control.force && control.resume) throw InputError("force and resume contradict each other: give one");
  if (!(control.checkpoint_seconds >= 0)) throw InputError("checkpoint_seconds must be 0 or more");
  return control.backend;
}

// Each rank plans and cuts waves for itself, so they must start from the same facts.
void require_agreement(const Site& site) {
  const std::string facts = site.ledger.study.backend + " " + site.ledger.study.fingerprint;
  const auto mine = std::as_bytes(std::span(facts));
  if (!std::ranges::equal(site.team.broadcast({mine.begin(), mine.end()}), mine)) {
    throw InputError("the ranks differ in their backend or their input files; give --backend, and share the files");
  }
}

}  // namespace

StudyRunner::StudyRunner(const Workload& workload, const Control& control)
    : backend_(checked_backend(control)),
      team_(control.ranks),
      ledger_(workload, backend_, control),
      site_{workload, backend_, control, team_, ledger_},
      next_checkpoint_(control.checkpoint_seconds) {
  require_agreement(site_);
  if (!control.out.empty()) store_.emplace(site_);
}

void StudyRunner::take_turn() {
  const Stopwatch work;
  if (cohorts_.empty()) start_wave();
  const Stopwatch turn;
  std::vector<Cohort*> going;
  for (Cohort& cohort : cohorts_) {
    if (!cohort.finished()) going.push_back(&cohort);
  }
  for (Cohort* cohort : going) cohort->advance(stride_);
  for (Cohort* cohort : going) cohort->settle();

  const Control& control = site_.control;
  const bool wants_stop = control.on_progress && !control.on_progress(ledger_.study, ledger_.share_done());
  const std::vector<double> agreed =
      team_.greatest({turn.seconds(), wants_stop ? 1.0 : 0.0, clock_.seconds() - next_checkpoint_});
  const double wanted = store_ ? std::min(kTurnSeconds, control.checkpoint_seconds) : kTurnSeconds;
  stride_ =
      static_cast<int>(std::clamp(stride_ * wanted / std::max(agreed[0], 1e-9), 1.0, std::min(stride_ * 16.0, 1e6)));
  ledger_.study.seconds += work.seconds();

  if (agreed[1] > 0 && !finished()) {
    suspend();
    throw Stopped(store_ ? "stopped; the same command with --resume continues from " + control.out.string()
                         : "stopped");
  }
  const bool ends_wave = std::ranges::all_of(cohorts_, &Cohort::finished);
  if (ends_wave || (store_ && agreed[2] >= 0)) {
    conclude();
    if (store_ && !finished()) store_->write_progress();
  }
  if (ends_wave) end_wave();
}

void StudyRunner::suspend() {
  if (!store_ || cohorts_.empty()) return;  // between waves, the checkpoint is up to date
  // The checkpoint comes first: a scheduler may not wait while a large model is put together.
  conclude();
  for (Cohort& cohort : cohorts_) cohort.crown(true);
  store_->write_results();
  team_.broadcast({});  // so that no rank ends the job while the leader writes
}

Study StudyRunner::close() {
  if (store_) store_->write_results();
  for (std::size_t run = 0; run < ledger_.study.runs.size(); ++run) keep_states(run);
  return std::move(ledger_.study);
}

void StudyRunner::start_wave() {
  if (waves_.empty()) waves_ = plan_waves(site_);
  const auto stored = [this](std::size_t run, int island, int rank) { return store_->state(run, island, rank); };
  for (std::vector<Placement>& members : waves_.front()) {
    Cohort& cohort = cohorts_.emplace_back(site_, std::move(members), stored);
    for (std::size_t member = 0; member < cohort.members().size(); ++member) {
      in_memory_[cohort.members()[member].run] = {&cohort, member};
    }
  }
  waves_.pop_front();
  stride_ = 1;
}

void StudyRunner::end_wave() {
  for (const auto& [run, place] : in_memory_) keep_states(run);
  in_memory_.clear();
  cohorts_.clear();
}

// Brings the ledger and the checkpoint up to date.
void StudyRunner::conclude() {
  const Stopwatch cost;
  for (Cohort& cohort : cohorts_) cohort.crown(false);
  ledger_.study.seconds += cost.seconds();
  if (!store_) return;
  store_->checkpoint([this](std::size_t run, int island, ByteWriter& writer) { save(run, island, writer); });
  const double interval = site_.control.checkpoint_seconds;
  next_checkpoint_ = clock_.seconds() + (interval > 0 ? std::max(interval, kCheckpointPatience * cost.seconds()) : 0);
}

void StudyRunner::keep_states(std::size_t run) {
  std::vector<Bytes>& kept = ledger_.study.runs[run].states;
  if (!site_.control.keep_states || !kept.empty()) return;
  for (int island = 0; island < ledger_.plan_of(run).migration.islands; ++island) {
    ByteWriter writer;
    save(run, island, writer);
    kept.push_back(team_.broadcast(writer.take()));
  }
}

// From the batch that holds the run, or else from the checkpoint.
void StudyRunner::save(std::size_t run, int island, ByteWriter& writer) {
  const auto found = in_memory_.find(run);
  if (found == in_memory_.end()) return writer.put_bytes(store_->state(run, island, 0));
  found->second.first->save(found->second.second, island, writer);
}

Study run_study(const Workload& workload, const Control& control) {
  StudyRunner runner(workload, control);
  while (!runner.finished()) runner.take_turn();
  return runner.close();
}

}  // namespace evopulse
