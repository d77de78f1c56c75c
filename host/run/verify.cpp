#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>
#include <evopulse/study.hpp>

#include "host/io/files.hpp"
#include "host/io/json.hpp"
#include "host/run/folder.hpp"
#include "host/run/manifest.hpp"
#include "host/run/stored.hpp"
#include "host/run/tables.hpp"

namespace evopulse {
namespace {

Study run_again(const Manifest& stored, const std::string& source, Control control) {
  control.repeats = stored.repeats;
  control.out.clear();
  control.keep_histograms = true;
  control.on_progress = [&, shown = control.on_progress](const Study& study, double share) {
    if (study.fingerprint != stored.fingerprint) throw InputError("its inputs have changed since it ran");
    return !shown || shown(study, share);
  };
  try {
    if (stored.workload == "np") return np::run_stored(stored.inputs, stored.points, control);
    if (stored.workload == "ant") return ant::run_stored(stored.inputs, stored.points, control);
    throw InputError("there is no workload named " + stored.workload);
  } catch (const Json::exception&) {
    throw InputError(source + ": its inputs are damaged");
  } catch (const BackendError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: cannot run it again: {}", source, error.what()));
  }
}

std::optional<std::string> first_difference(const std::filesystem::path& path, const ResultFile& file) {
  std::string expected;
  file.write([&](std::string_view text) { expected += text; });
  const std::string stored = read_file(path, SIZE_MAX);
  if (stored == expected) return std::nullopt;
  const auto line = 1 + std::count(stored.begin(), std::ranges::mismatch(stored, expected).in1, '\n');
  return fmt::format("{}:{}: differs from the run made again", path.string(), line);
}

}  // namespace

bool names_built_in_operator(const NamedValue& setting) {
  if (setting.name != "selection" && setting.name != "crossover" && setting.name != "mutation") return false;
  if (to_text(setting.value) == kBuiltIn) return true;
  throw InputError(fmt::format("it used a program's own operators ({} '{}'), so only that program can", setting.name,
                               to_text(setting.value)));
}

std::optional<std::string> verify(const std::filesystem::path& folder, const Control& control) {
  const std::string source = folder / kRunFile;
  const Manifest stored = read_manifest(read_file(source), source);
  if (!stored.finished) throw InputError(folder.string() + ": the run is not finished; resume it first");
  const Study study = run_again(stored, source, control);

  for (const ResultFile& file : result_files(study)) {
    if (auto difference = first_difference(folder / file.name, file)) return difference;
  }
  const auto same_results = [](const NamedValues& results, const Run& run) {
    return json_text(as_json(results)) == json_text(as_json(run.results));
  };
  if (std::ranges::equal(stored.results, study.runs, same_results)) return std::nullopt;
  return source + ": the results differ from those of the run made again";
}

}  // namespace evopulse
