#include "host/cli/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "host/cli/program.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/stop_signals.hpp"

namespace evopulse::cli {

void OutputFlags::add_to(Command& command) {
  command.section("Output");
  command.flag("--json", json, "Print one JSON object");
  command.flag("--quiet", quiet, "Print no progress or notes");
}

void OutputFlags::say(const std::string& message) const {
  if (quiet || !is_first_rank()) return;
  clear_progress();
  fmt::print(stderr, "{}\n", message);
}

void BackendFlags::add_to(Command& command) {
  command.section("Hardware");
  command.option("--backend", backend, "auto, cuda, cpu or reference; all give the same result", "NAME");
  command.option("--device", device, "Which GPU (default: 0)");
  command.option("--threads", threads, "Host threads (default: every core that this process may use)");
}

BackendOptions BackendFlags::options() const {
  BackendOptions options{parse_backend(backend), device.value_or(0), threads.value_or(0)};
  const Launch& how = launch();
  if (how.ranks == nullptr) return options;
  const Devices found = devices();
  if (!device && !found.gpus.empty()) options.device = how.local_rank % static_cast<int>(found.gpus.size());
  if (!threads) options.threads = std::max(1, found.threads / how.sharing_cores);
  return options;
}

void StudyFlags::add_to(Command& command) {
  command.option("--repeats", repeats, "Runs of each setting, with the seeds --seed, --seed + 1, ...");
  backend.add_to(command);
  output.add_to(command);
  command.option("--out", out, "Write the settings, history, best individual, report and checkpoint here", "DIR");
  command.flag("--force", force, "Replace the run that --out holds");
  command.flag("--resume", resume, "Start the run in --out, continue it, or find it finished");
  command.option("--checkpoint-seconds", checkpoint_seconds, "Time between checkpoints; 0 for every generation", "X");
}

Control StudyFlags::control(const std::string& what) const {
  Control control{.backend = backend.options(),
                  .repeats = repeats,
                  .out = out,
                  .force = force,
                  .resume = resume,
                  .checkpoint_seconds = checkpoint_seconds,
                  .ranks = launch().ranks};
  const int ranks = control.ranks == nullptr ? 1 : control.ranks->size();
  // Said at the first progress, so that a refusal stays one line.
  control.on_progress = [output = output, what, ranks, said = std::make_shared<bool>(), bar = ProgressBar()](
                            const Study& study, double share) mutable {
    if (!std::exchange(*said, true)) {
      output.say(fmt::format("{} on {} ({}){}", what, study.backend, study.hardware,
                             ranks > 1 ? fmt::format(", {} ranks", ranks) : ""));
    }
    if (!output.quiet && is_first_rank()) bar.show(study, share);
    return !stop_requested();
  };
  if (!out.empty()) defer_stop_signals();
  return control;
}

}  // namespace evopulse::cli
