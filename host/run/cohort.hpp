#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "host/run/ledger.hpp"
#include "host/run/team.hpp"
#include "host/run/workload.hpp"

namespace evopulse {

// A run whose island i lives on rank (first_rank + i) mod ranks.
struct Placement {
  std::size_t run = 0;
  int first_rank = 0;

  int rank_of(int island, const Team& team) const { return (first_rank + island) % team.size(); }
};

// The state of an island of a run. Collective: it is given on `rank` alone.
using StateSource = std::function<Bytes(std::size_t run, int island, int rank)>;

// What a study's cohorts share.
struct Site {
  const Workload& workload;
  const Backend& backend;
  const Control& control;
  const Team& team;
  Ledger& ledger;
};

// Runs of one shape that advance in step. Each rank holds its share of their islands in one batch. Every call is
// collective.
class Cohort {
 public:
  Cohort(const Site& site, std::vector<Placement> members, const StateSource& stored);

  bool finished() const;

  // The work of one turn, with no waiting for other ranks once any migration is done: up to `stride` steps.
  void advance(int stride);

  // Enters that work in the ledger.
  void settle();

  // Enters each run's best individual and results, for the finished runs or for all.
  void crown(bool unfinished_too);

  // Writes an island's state on the leader.
  void save(std::size_t member, int island, ByteWriter& writer);

  const std::vector<Placement>& members() const { return members_; }

 private:
  static constexpr std::size_t kElsewhere = -1;

  Run& run_of(std::size_t member) const { return site_.ledger.study.runs[members_[member].run]; }
  std::size_t local_index(std::size_t member, int island) const { return local_[(member * islands()) + island]; }
  int islands() const { return plan_.migration.islands; }
  int rank_of(std::size_t member, int island) const { return members_[member].rank_of(island, site_.team); }
  std::vector<std::size_t> local_islands(const std::function<bool(std::size_t member)>& wanted) const;
  int steps_before_meeting(int stride) const;
  void migrate();
  void record(std::size_t member, std::vector<std::vector<Generation>> rows);

  const Site& site_;
  std::vector<Placement> members_;
  const Plan& plan_;  // the first member's: they agree in steps and migration
  int step_;
  std::vector<std::size_t> local_;      // by member and island: the index in the batch, or kElsewhere
  std::vector<std::size_t> member_of_;  // by index in the batch
  std::unique_ptr<Batch> batch_;
  std::vector<std::vector<Generation>> new_rows_;  // by index in the batch
  std::vector<bool> crowned_;
};

}  // namespace evopulse
