#include "host/cli/common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <sstream>

#include <evopulse/error.hpp>

#include "host/cli/program.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/signals.hpp"
#include "host/run/folder.hpp"

namespace evopulse::cli {
namespace {

std::string flag_name(const OptionInfo& option) {
  std::string name = "--" + std::string(option.name);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string placeholder_of(const OptionInfo& option) {
  if (option.is_list) return "A,B,...";
  if (!option.choices.empty()) return fmt::format("{}", fmt::join(option.choices, "|"));
  return option.kind == ValueKind::flag    ? "on|off"
         : option.kind == ValueKind::whole ? "N"
         : option.kind == ValueKind::real  ? "X"
                                           : "TEXT";
}

std::vector<Value> sweep_values(const OptionInfo& option, const std::string& text) {
  if (option.is_list) return {option.accept(text)};
  std::vector<Value> values;
  std::istringstream list(text + ',');
  for (std::string item; std::getline(list, item, ',');) {
    item.erase(0, item.find_first_not_of(' '));
    // "10,000" is a sweep of 10 and 0 only to a machine.
    if (item.size() > 1 && item[0] == '0' && item.find_first_not_of("0123456789") == std::string::npos &&
        !values.empty()) {
      throw InputError(fmt::format("{} {}: commas make a sweep; write a number without them", option.name, text));
    }
    values.push_back(option.accept(item));
  }
  return values;
}

}  // namespace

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

void StudyFlags::refuse_another_run(std::string_view first_study) const {
  if (out.empty() || force) return;
  const auto has = [&](std::string_view name) {
    std::error_code unreadable;
    return std::filesystem::exists(std::filesystem::path(out) / name, unreadable);
  };
  if (has(kRunFile) || has(kCheckpointFile) || (has(kReportFile) && !has(first_study))) {
    throw InputError(out + ": it already holds another run; --force replaces it");
  }
}

std::filesystem::path best_file(const std::filesystem::path& path, std::string_view name) {
  std::error_code unreadable;
  if (!std::filesystem::is_directory(path, unreadable)) return path;
  if (!std::filesystem::exists(path / name, unreadable) && std::filesystem::exists(path / kBestFolder, unreadable)) {
    throw InputError(
        fmt::format("{}: it holds a sweep; name one of the files in {}", path.string(), (path / kBestFolder).string()));
  }
  return path / name;
}

void SettingsFlags::add(Command& command, const OptionInfo& option, const Value& standard) {
  const std::string shown = to_text(standard);
  command.option(flag_name(option), flags_.emplace_back(Typed{&option, {}}).text,
                 std::string(option.help) + (shown.empty() ? "" : " (default: " + shown + ")"), placeholder_of(option));
}

std::vector<Axis> SettingsFlags::axes() const {
  std::vector<Axis> axes;
  for (const auto& [option, text] : flags_) {
    if (!text) continue;
    try {
      axes.push_back({std::string(option->name), sweep_values(*option, *text)});
    } catch (const InputError& error) {
      throw InputError(flag_name(*option) + std::string(error.what()).substr(option->name.size()));
    }
  }
  return axes;
}

}  // namespace evopulse::cli
