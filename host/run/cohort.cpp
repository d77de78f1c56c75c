#include "host/run/cohort.hpp"

#include <algorithm>
#include <iterator>

#include "host/run/record.hpp"

namespace evopulse {
namespace {

// Every rank writes and reads in order of member and island, so messages need no addresses.
std::vector<ByteReader> readers_of(const std::vector<Bytes>& messages) { return {messages.begin(), messages.end()}; }

}  // namespace

Cohort::Cohort(const Site& site, std::vector<Placement> members, const StateSource& stored)
    : site_(site),
      members_(std::move(members)),
      plan_(site.ledger.plan_of(members_.front().run)),
      step_(site.ledger.steps_done(members_.front().run)),
      crowned_(members_.size()) {
  std::vector<Island> mine;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    for (int island = 0; island < islands(); ++island) {
      const int rank = rank_of(member, island);
      Bytes state = step_ == 0 ? Bytes() : stored(members_[member].run, island, rank);
      local_.push_back(rank == site.team.rank() ? mine.size() : kElsewhere);
      if (rank != site.team.rank()) continue;
      mine.push_back({run_of(member).point, run_of(member).seed, island, std::move(state)});
      member_of_.push_back(member);
    }
  }
  new_rows_.resize(mine.size());
  if (!mine.empty()) batch_ = site.workload.start(std::move(mine), step_, site.backend);
}

bool Cohort::finished() const {
  return std::ranges::all_of(members_, [&](const Placement& at) { return site_.ledger.study.runs[at.run].finished; });
}

std::vector<std::size_t> Cohort::local_islands(const std::function<bool(std::size_t member)>& wanted) const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < member_of_.size(); ++index) {
    if (wanted(member_of_[index])) indices.push_back(index);
  }
  return indices;
}

int Cohort::steps_before_meeting(int stride) const {
  // A callback, or any one island at its target, may end a run at any step.
  if (site_.control.on_generation || (islands() > 1 && plan_.target)) return 1;
  if (islands() > 1) stride = std::min(stride, plan_.migration.every - (step_ % plan_.migration.every));
  return std::min(stride, plan_.steps - step_);
}

void Cohort::advance(int stride) {
  if (islands() > 1 && step_ > 0 && step_ % plan_.migration.every == 0) migrate();
  const int end = step_ + steps_before_meeting(stride);
  std::vector<std::size_t> active = local_islands([&](std::size_t member) { return !run_of(member).finished; });
  while (step_ < end && !active.empty()) {
    const int steps = std::min(end - step_, batch_->queue_depth());
    std::vector<std::vector<Generation>> rows = batch_->advance(active, steps);
    for (std::size_t at = 0; at < active.size(); ++at) {
      std::ranges::move(rows[at], std::back_inserter(new_rows_[active[at]]));
    }
    std::erase_if(active, [&](std::size_t index) {
      return reaches_target(site_.ledger.plan_of(members_[member_of_[index]].run), new_rows_[index].back());
    });
    step_ += steps;
  }
  step_ = end;
}

void Cohort::migrate() {
  const auto for_each_link = [&](const auto& visit) {
    for (std::size_t member = 0; member < members_.size(); ++member) {
      if (run_of(member).finished || site_.ledger.plan_of(members_[member].run).migration.migrants == 0) continue;
      for (int from = 0; from < islands(); ++from) visit(member, from, (from + 1) % islands());
    }
  };
  std::vector<ByteWriter> writers(site_.team.size());
  for_each_link([&](std::size_t member, int from, int to) {
    const std::size_t index = local_index(member, from);
    if (index != kElsewhere) writers[rank_of(member, to)].put_all(batch_->emigrants(index));
  });
  std::vector<Bytes> messages(writers.size());
  std::ranges::transform(writers, messages.begin(), &ByteWriter::take);
  messages = site_.team.exchange(std::move(messages));
  std::vector<ByteReader> readers = readers_of(messages);
  for_each_link([&](std::size_t member, int from, int to) {
    const std::size_t index = local_index(member, to);
    if (index != kElsewhere) batch_->immigrate(index, readers[rank_of(member, from)].get_all<Bytes>());
  });
}

void Cohort::settle() {
  ByteWriter mine;
  if (site_.team.size() > 1) {
    for (const auto& rows : new_rows_) put_rows(mine, rows);
  }
  const std::vector<Bytes> messages = site_.team.share(mine.take());
  std::vector<ByteReader> readers = readers_of(messages);
  for (std::size_t member = 0; member < members_.size(); ++member) {
    std::vector<std::vector<Generation>> rows;
    for (int island = 0; island < islands(); ++island) {
      const std::size_t index = local_index(member, island);
      rows.push_back(index == kElsewhere ? get_rows(readers[rank_of(member, island)])
                                         : std::exchange(new_rows_[index], {}));
    }
    record(member, std::move(rows));
  }
}

void Cohort::record(std::size_t member, std::vector<std::vector<Generation>> rows) {
  Run& run = run_of(member);
  std::vector<Generation> parts(rows.size());
  for (std::size_t step = 0; step < rows.front().size(); ++step) {
    std::ranges::transform(rows, parts.begin(), [&](auto& island) { return std::move(island[step]); });
    site_.ledger.record(members_[member].run,
                        parts.size() == 1 ? std::move(parts.front()) : site_.workload.merge(run.point, parts));
    if (site_.control.on_generation && !site_.control.on_generation(run)) run.finished = true;
  }
}

void Cohort::crown(bool unfinished_too) {
  const auto is_due = [&](std::size_t member) {
    return !crowned_[member] && (unfinished_too || run_of(member).finished);
  };
  const std::vector<std::size_t> due = local_islands(is_due);
  std::vector<Champion> champions(due.size());
  site_.backend.parallel_for(due.size(), batch_ && batch_->is_thread_safe() ? 1 : due.size(),
                             [&](std::size_t begin, std::size_t end) {
                               for (std::size_t at = begin; at < end; ++at) champions[at] = batch_->champion(due[at]);
                             });
  ByteWriter mine;
  for (const Champion& champion : champions) put_champion(mine, champion);
  const std::vector<Bytes> messages = site_.team.share(mine.take());
  std::vector<ByteReader> readers = readers_of(messages);

  for (std::size_t member = 0; member < members_.size(); ++member) {
    if (!is_due(member)) continue;
    Champion best = get_champion(readers[rank_of(member, 0)]);
    for (int island = 1; island < islands(); ++island) {
      Champion rival = get_champion(readers[rank_of(member, island)]);
      if (rival.merit > best.merit) best = std::move(rival);
    }
    Run& run = run_of(member);
    run.results = std::move(best.results);
    run.details = std::move(best.details);
    run.best = std::move(best.best);
    crowned_[member] = run.finished;
  }
}

void Cohort::save(std::size_t member, int island, ByteWriter& writer) {
  ByteWriter message;
  const std::size_t index = local_index(member, island);
  if (index != kElsewhere) batch_->save(index, site_.team.leads() ? writer : message);
  writer.put_bytes(site_.team.send(message.take(), rank_of(member, island), 0));
}

}  // namespace evopulse
