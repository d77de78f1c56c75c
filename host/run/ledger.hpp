#pragma once

#include <span>
#include <vector>

#include <evopulse/study.hpp>

#include "host/run/workload.hpp"

namespace evopulse {

// A study in progress: what is planned, and what each run has yielded. Every rank holds the same ledger.
struct Ledger {
  Ledger(const Workload& workload, const Backend& backend, const Control& control);

  const Plan& plan_of(std::size_t run) const { return plans[study.runs[run].point]; }
  int steps_done(std::size_t run) const { return static_cast<int>(study.runs[run].history.rows.size()); }

  // Adds a row to a run's history, and finishes the run at its last step or its target.
  void record(std::size_t run, Generation row);

  double share_done() const;

  std::vector<Plan> plans;
  int repeats;
  bool keeps_histograms;
  Study study;
};

bool reaches_target(const Plan& plan, const Generation& row);

}  // namespace evopulse
