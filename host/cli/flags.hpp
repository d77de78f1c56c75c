#pragma once

#include <optional>
#include <string>

#include <evopulse/backend.hpp>
#include <evopulse/study.hpp>

#include "host/cli/command.hpp"

// The options that commands share.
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
};

}  // namespace evopulse::cli
