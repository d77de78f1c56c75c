#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/common.hpp"
#include "host/io/json.hpp"
#include "host/run/folder.hpp"

namespace evopulse::cli {
namespace {

struct VerifyArguments {
  std::string folder;
  StudyFlags study;
};

// A reproduction keeps each experiment in a folder of its own.
std::vector<std::filesystem::path> run_folders(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> folders;
  if (std::filesystem::exists(folder / kClaimsFile)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (std::filesystem::exists(entry.path() / kRunFile)) folders.push_back(entry);
    }
  }
  std::ranges::sort(folders);
  return folders.empty() ? std::vector{folder} : folders;
}

void run_verify(const VerifyArguments& arguments) {
  const Control control = arguments.study.control("verifying " + arguments.folder);
  std::optional<std::string> difference;
  for (const auto& folder : run_folders(arguments.folder)) {
    if (!difference) difference = verify(folder, control);
  }
  const std::string_view backend = Backend(control.backend).name();
  if (arguments.study.output.json) {
    fmt::print("{}\n", json_text({{"backend", backend}, {"identical", !difference}}));
  } else if (!difference) {
    fmt::print("{}: identical, bit for bit, on {}\n", arguments.folder, backend);
  }
  if (difference) throw Error(*difference);
}

}  // namespace

void add_verify(Command parent) {
  Command command = parent.add("verify", "Run a stored run again and compare it, bit for bit",
                               "  evopulse ant evolve --out run\n  evopulse verify run --backend reference");
  auto& arguments = command.state<VerifyArguments>();
  command.required("DIR", arguments.folder, "A folder that --out wrote");
  arguments.study.backend.add_to(command);
  arguments.study.output.add_to(command);
  command.runs([&arguments] { run_verify(arguments); });
}

}  // namespace evopulse::cli
