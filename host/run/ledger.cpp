#include "host/run/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

std::vector<std::string> swept_settings(const std::vector<Plan>& plans) {
  std::vector<std::string> swept;
  for (const Plan& plan : plans) {
    for (const NamedValue& setting : plan.settings) {
      const auto differs = [&](const Plan& other) { return value_of(other.settings, setting.name) != setting.value; };
      // A setting that the first point has is settled there.
      const bool is_new = &plan == plans.data() || value_of(plans.front().settings, setting.name) == Value();
      if (is_new && setting.value != Value() && std::ranges::count(swept, setting.name) == 0 &&
          std::ranges::any_of(plans, differs)) {
        swept.push_back(setting.name);
      }
    }
  }
  return swept;
}

Run unstarted_run(const Plan& plan, std::size_t point, int repeat) {
  Run run{.point = point, .settings = plan.settings, .history = {plan.columns}};
  auto& seed = std::get<std::int64_t>(std::ranges::find(run.settings, "seed", &NamedValue::name)->value);
  seed += repeat;
  run.seed = seed;
  return run;
}

}  // namespace

Ledger::Ledger(const Workload& workload, const Backend& backend, const Control& control)
    : plans(workload.plans(backend)),
      repeats(control.repeats),
      keeps_histograms(control.keep_histograms || !control.out.empty()),
      study(workload.blank_study()) {
  if (repeats < 1) throw InputError(fmt::format("repeats must be 1 or more, not {}", repeats));
  double islands = 0;
  for (const Plan& plan : plans) islands += plan.migration.islands;
  detail::require_sweep_size(islands * repeats);

  study.backend = backend.name();
  study.hardware = backend.hardware();
  study.swept = swept_settings(plans);
  study.runs.reserve(plans.size() * repeats);
  for (std::size_t point = 0; point < plans.size(); ++point) {
    for (int repeat = 0; repeat < repeats; ++repeat) study.runs.push_back(unstarted_run(plans[point], point, repeat));
  }
}

void Ledger::record(std::size_t run, Generation row) {
  const Plan& plan = plan_of(run);
  Run& entry = study.runs[run];
  if (!keeps_histograms) row.histogram.clear();
  row.histogram.shrink_to_fit();
  entry.history.rows.push_back(std::move(row));
  if (reaches_target(plan, entry.history.rows.back())) {
    entry.evaluations_to_target = plan.evaluations_per_step * plan.migration.islands * steps_done(run);
  }
  entry.finished = entry.evaluations_to_target || steps_done(run) == plan.steps;
  if (entry.finished) entry.history.rows.shrink_to_fit();
}

double Ledger::share_done() const {
  double done = 0;
  for (std::size_t run = 0; run < study.runs.size(); ++run) {
    done += study.runs[run].finished ? 1 : static_cast<double>(steps_done(run)) / plan_of(run).steps;
  }
  return done / static_cast<double>(study.runs.size());
}

bool reaches_target(const Plan& plan, const Generation& row) {
  if (!plan.target) return false;
  const auto column = std::ranges::find(plan.columns, plan.target->column) - plan.columns.begin();
  return row.values.at(column) >= plan.target->value;
}

}  // namespace evopulse
