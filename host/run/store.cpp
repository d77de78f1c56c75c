#include "host/run/store.hpp"

#include <fmt/format.h>

#include "host/run/manifest.hpp"
#include "host/run/record.hpp"

namespace evopulse {
namespace {

void put_run(ByteWriter& writer, std::size_t index, const Run& run) {
  writer.put<std::uint64_t>(index);
  put_rows(writer, run.history.rows);
  put_champion(writer, {.results = run.results, .details = run.details, .best = run.best});
}

std::string_view as_text(const Bytes& bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace

Store::Store(const Site& site) : site_(site), first_state_(site.ledger.study.runs.size()) {
  const Control& control = site.control;
  Bytes stored;
  if (site.team.leads()) {
    folder_.emplace(control.out);
    if (resumes(control.out, control.resume)) {
      stored = open_checkpoint();
    } else if (folder_->holds_run() || std::filesystem::exists(*folder_ / site.ledger.study.best_file)) {
      // programs.json is also what users call their own file, so only a run that would write it counts it.
      if (!control.force) {
        throw InputError(
            fmt::format("{}: it already holds a run{} --force replaces it", control.out.string(),
                        control.resume ? ", with no checkpoint to resume;" : "; --resume continues it, and"));
      }
      holds_another_study_ = true;
    }
  }
  restore(site.team.broadcast(std::move(stored)));
}

Bytes Store::open_checkpoint() {
  const Ledger& ledger = site_.ledger;
  const std::string path = *folder_ / kCheckpointFile;
  reader_.emplace(path);
  const Bytes header = reader_->block(0);
  const Manifest manifest = read_manifest(as_text(header), path);
  require_same_study(manifest, ledger, site_.control.out);

  ByteWriter message;
  message.put_all(header);
  for (std::size_t block = 1; block < reader_->size();) {
    const Bytes record = reader_->block(block++);
    const auto run = ByteReader(record).get<std::uint64_t>();
    if (run >= first_state_.size()) throw InputError(path + ": the checkpoint is damaged");
    const Plan& plan = ledger.plan_of(run);
    first_state_[run] = block;
    // Read now, so that damage is found before the work starts.
    for (int island = 0; island < plan.migration.islands; ++island) reader_->block(block++);
    const NamedValues& before = manifest.points[ledger.study.runs[run].point];
    if (plan.extendable || value_of(before, "generations") == value_of(plan.settings, "generations")) {
      message.put_all(record);
    }
  }
  return message.take();
}

void Store::restore(const Bytes& message) {
  if (message.empty()) return;
  Study& study = site_.ledger.study;
  ByteReader records(message);
  const Manifest manifest = read_manifest(records.get_all<std::string>(), std::string(kCheckpointFile));
  while (!records.done()) {
    const auto block = records.get_all<Bytes>();
    ByteReader record(block);
    const auto index = record.get<std::uint64_t>();
    for (Generation& row : get_rows(record)) site_.ledger.record(index, std::move(row));
    Champion champion = get_champion(record);
    Run& run = study.runs[index];
    if (!run.finished) continue;
    run.results = std::move(champion.results);
    run.details = std::move(champion.details);
    run.best = std::move(champion.best);
  }
  study.seconds = manifest.seconds;
  if (study.finished()) {
    study.backend = manifest.backend;
    study.hardware = manifest.hardware;
  }
}

Bytes Store::state(std::size_t run, int island, int rank) {
  return site_.team.send(site_.team.leads() ? reader_->block(first_state_[run] + island) : Bytes(), 0, rank);
}

void Store::checkpoint(const IslandSaver& save) {
  const Ledger& ledger = site_.ledger;
  std::optional<CheckpointWriter> file;
  if (site_.team.leads()) {
    file.emplace(*folder_ / kCheckpointFile);
    const std::string text = manifest();
    file->add([&](ByteWriter& writer) { writer.put_bytes(std::as_bytes(std::span(text))); });
  }
  std::vector<std::size_t> first_state(first_state_.size());
  ByteWriter unused;
  for (std::size_t run = 0; run < first_state.size(); ++run) {
    if (ledger.steps_done(run) == 0) continue;
    if (file) {
      file->add([&](ByteWriter& writer) { put_run(writer, run, ledger.study.runs[run]); });
      first_state[run] = file->size();
    }
    for (int island = 0; island < ledger.plan_of(run).migration.islands; ++island) {
      file ? file->add([&](ByteWriter& writer) { save(run, island, writer); }) : save(run, island, unused);
    }
  }
  if (!file) return;
  file->commit();
  reader_.emplace(*folder_ / kCheckpointFile);
  first_state_ = std::move(first_state);
  // Only now that the new study is safe on disk.
  if (std::exchange(holds_another_study_, false)) folder_->remove_results();
}

void Store::write_progress() const {
  if (!site_.team.leads()) return;
  write_file(*folder_ / kRunFile, manifest());
  write(history_file(site_.ledger.study));
}

void Store::write_results() const {
  if (!site_.team.leads()) return;
  const Study& study = site_.ledger.study;
  if (study.runs.size() > 1) std::filesystem::create_directory(*folder_ / kBestFolder);
  for (const ResultFile& result : result_files(study)) write(result);
  write_file(*folder_ / kRunFile, manifest());
  if (study.finished()) write_file(*folder_ / kReportFile, site_.workload.report(study, site_.backend));
}

void Store::write(const ResultFile& result) const {
  AtomicFile file(*folder_ / result.name);
  result.write([&](std::string_view text) { file.write(text); });
  file.commit();
}

std::string Store::manifest() const { return manifest_text(site_.ledger, site_.workload.inputs()); }

}  // namespace evopulse
