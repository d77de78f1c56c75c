#include "host/run/manifest.hpp"

#include <fmt/format.h>

#include <evopulse/error.hpp>

#include "host/io/json.hpp"

namespace evopulse {
namespace {

constexpr Format kRunFormat{"evopulse-run", 1};

// Empty if the point may resume.
std::string forbidden_change(const NamedValues& stored, const NamedValues& asked) {
  for (const NamedValues* side : {&stored, &asked}) {
    for (const NamedValue& setting : *side) {
      const Value& before = value_of(stored, setting.name);
      const Value& now = value_of(asked, setting.name);
      if (before == now || (setting.name == "generations" && now > before)) continue;
      const auto shown = [](const Value& value) { return value == Value() ? "unset" : to_text(value); };
      return fmt::format("{} was {} and is now {}", setting.name, shown(before), shown(now));
    }
  }
  return {};
}

}  // namespace

std::string manifest_text(const Ledger& ledger, const std::string& inputs) {
  const Study& study = ledger.study;
  Json document = new_document(kRunFormat);
  document.update({{"evopulse", version()},
                   {"workload", study.workload},
                   {"backend", study.backend},
                   {"device", study.hardware},
                   {"seconds", study.seconds},
                   {"finished", study.finished()},
                   {"inputs", parse_json(inputs)},
                   {"fingerprint", ledger.study.fingerprint},
                   {"repeats", ledger.repeats}});
  for (const Plan& plan : ledger.plans) document["settings"].push_back(as_json(plan.settings));
  for (const Run& run : study.runs) document["results"].push_back(as_json(run.results));
  return json_text(document, 2) + '\n';
}

Manifest read_manifest(std::string_view text, const std::string& source) {
  Manifest manifest;
  read_document(text, source, kRunFormat, [&](const Json& document) {
    document.at("workload").get_to(manifest.workload);
    document.at("backend").get_to(manifest.backend);
    document.at("device").get_to(manifest.hardware);
    document.at("seconds").get_to(manifest.seconds);
    document.at("finished").get_to(manifest.finished);
    manifest.inputs = json_text(document.at("inputs"));
    document.at("fingerprint").get_to(manifest.fingerprint);
    document.at("repeats").get_to(manifest.repeats);
    for (const Json& point : document.at("settings")) manifest.points.push_back(named_values(point));
    for (const Json& results : document.at("results")) manifest.results.push_back(named_values(results));
  });
  return manifest;
}

void require_same_study(const Manifest& stored, const Ledger& ledger, const std::string& folder) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: cannot resume: {}", folder, cause));
  };
  if (stored.workload != ledger.study.workload) refuse(fmt::format("it holds an {} run", stored.workload));
  if (stored.repeats != ledger.repeats) {
    refuse(fmt::format("repeats was {} and is now {}", stored.repeats, ledger.repeats));
  }
  if (stored.points.size() != ledger.plans.size()) {
    refuse(fmt::format("the sweep had {} settings and now has {}", stored.points.size(), ledger.plans.size()));
  }
  for (std::size_t point = 0; point < stored.points.size(); ++point) {
    const std::string change = forbidden_change(stored.points[point], ledger.plans[point].settings);
    if (!change.empty()) refuse(change + "; only the generations may rise");
  }
  if (stored.fingerprint != ledger.study.fingerprint) {
    refuse(stored.workload == "ant" ? "the trails have changed since the run began"
                                    : "the training or test data have changed since the run began");
  }
}

}  // namespace evopulse
