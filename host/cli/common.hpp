#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/settings.hpp>
#include <evopulse/study.hpp>

#include "host/cli/command.hpp"

// The options and the output that commands share.
namespace evopulse::cli {

// --json and --quiet.
struct OutputFlags {
  bool json = false;
  bool quiet = false;

  void add_to(Command& command);

  // A line on standard error, unless quiet.
  void say(const std::string& message) const;
};

// --backend, --device and --threads.
struct BackendFlags {
  std::string backend = "auto";
  std::optional<int> device;
  std::optional<int> threads;

  void add_to(Command& command);
  BackendOptions options() const;
};

// The flags of a command that runs studies: those above, --repeats, --out, --force, --resume and so on.
struct StudyFlags {
  OutputFlags output;
  BackendFlags backend;
  int repeats = 1;
  std::string out;
  bool force = false;
  bool resume = false;
  double checkpoint_seconds = Control().checkpoint_seconds;

  void add_to(Command& command);

  // Says which backend runs `what`, shows a progress bar, and turns SIGINT and SIGTERM into a checkpoint and an exit.
  Control control(const std::string& what) const;

  // A reproduction's studies guard their own folders, such as `first_study`. This guards what lies beside them.
  void refuse_another_run(std::string_view first_study) const;

  // The study as JSON, or as tables: one run's history and results, or a sweep's summary. Only rank 0 prints.
  void print(const Study& study) const;

  // Writes the folder's own report and claims, and prints the claims. `figures` is a JSON object for --json.
  void print(const Reproduction& reproduction, const std::string& figures = "{}") const;
};

// `path` itself or, if it is a run's folder, the file `name` in it.
std::filesystem::path best_file(const std::filesystem::path& path, std::string_view name);

// One flag for each option of a settings struct. A list of values makes a sweep.
class SettingsFlags {
 public:
  template <class Settings>
  void add_to(Command& command, const Settings& defaults) {
    for (const auto& option : Settings::options()) add(command, option.info, option.get(defaults));
  }

  // For `grid`.
  std::vector<Axis> axes() const;

 private:
  struct Typed {
    const OptionInfo* option;
    std::optional<std::string> text;
  };

  void add(Command& command, const OptionInfo& option, const Value& standard);

  std::deque<Typed> flags_;
};

// False on all but the first rank under MPI.
bool is_first_rank();

}  // namespace evopulse::cli
