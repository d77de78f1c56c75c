#include <fmt/format.h>

#include <evopulse/error.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/flags.hpp"
#include "host/io/json.hpp"
#include "host/run/reproduction.hpp"

namespace evopulse::cli {
namespace {

struct VerifyArguments {
  std::string folder;
  StudyFlags study;
};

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
