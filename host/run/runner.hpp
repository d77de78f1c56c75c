#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "host/run/cohort.hpp"
#include "host/run/stopwatch.hpp"
#include "host/run/store.hpp"
#include "host/run/waves.hpp"

namespace evopulse {

// The run loop, a turn at a time. `run_study` takes all the turns; an experiment that compares the times of two studies
// lets them alternate. Every call is collective.
class StudyRunner {
 public:
  // Both outlive it.
  StudyRunner(const Workload& workload, const Control& control);

  bool finished() const { return ledger_.study.finished(); }

  // About 0.2 s of work, or one generation if Control::on_generation is set. Throws Stopped if on_progress asks.
  void take_turn();

  // Leaves the run folder, if there is one, ready to be resumed.
  void suspend();

  // Writes a finished study's results.
  Study close();

 private:
  void start_wave();
  void end_wave();
  void conclude();
  void keep_states(std::size_t run);
  void save(std::size_t run, int island, ByteWriter& writer);

  const Backend backend_;
  const Team team_;
  Ledger ledger_;
  const Site site_;
  std::optional<Store> store_;
  std::deque<Wave> waves_;  // those still to start
  std::deque<Cohort> cohorts_;
  std::map<std::size_t, std::pair<Cohort*, std::size_t>> in_memory_;  // by run: its cohort, and which member it is
  int stride_ = 1;                                                    // steps in a turn
  Stopwatch clock_;
  double next_checkpoint_;
};

}  // namespace evopulse
