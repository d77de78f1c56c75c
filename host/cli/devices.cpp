#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/cli/commands.hpp"
#include "host/cli/flags.hpp"
#include "host/cli/table.hpp"
#include "host/io/json.hpp"

namespace evopulse::cli {
namespace {

Json devices_json(const Devices& found) {
  Json object{{"version", version()},
              {"backends", {"cpu", "reference"}},
              {"gpus", Json::array()},
              {"simd", found.simd_targets.front()},
              {"simd_targets", found.simd_targets},
              {"threads", found.threads}};
  for (const Gpu& gpu : found.gpus) {
    object["gpus"].push_back({{"name", gpu.name},
                              {"capability", gpu.capability},
                              {"multiprocessors", gpu.multiprocessors},
                              {"memory", gpu.memory}});
  }
  if (found.gpus.empty()) {
    object["why_no_gpu"] = found.why_no_gpu;
  } else {
    object["backends"].insert(object["backends"].begin(), "cuda");
  }
  return object;
}

void print_devices(const Devices& found) {
  std::vector<TableRow> table;
  table.reserve(found.gpus.size());
  for (const Gpu& gpu : found.gpus) {
    table.push_back({"cuda", fmt::format("device {}: {}, sm_{}, {} multiprocessors, {} GiB", table.size(), gpu.name,
                                         gpu.capability, gpu.multiprocessors, gpu.memory >> 30U)});
  }
  if (table.empty()) table.push_back({"cuda", "not available: " + found.why_no_gpu});
  table.push_back({"cpu", fmt::format("{} threads, SIMD target {} (of {})", found.threads, found.simd_targets.front(),
                                      fmt::join(found.simd_targets, ", "))});
  table.push_back({"reference", "scalar"});
  print_table(table, 2);
}

}  // namespace

void add_devices(Command parent) {
  Command command =
      parent.add("devices", "List the backends, GPUs, SIMD target and threads", "  evopulse devices --json");
  auto& output = command.state<OutputFlags>();
  output.add_to(command);
  command.runs(
      [&output] { output.json ? fmt::print("{}\n", json_text(devices_json(devices()))) : print_devices(devices()); });
}

}  // namespace evopulse::cli
