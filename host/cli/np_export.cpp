#include <fmt/format.h>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/report.hpp>

#include "host/cli/commands.hpp"
#include "host/io/files.hpp"
#include "host/run/folder.hpp"

namespace evopulse::cli {
namespace {

struct ExportArguments {
  std::string model;
  std::string to = "c";
  std::string out;
  std::string prefix = np::ExportOptions().prefix;
  std::optional<int> max_length;
};

void export_model(const ExportArguments& arguments) {
  if (arguments.to != "c" && arguments.to != "dot")
    throw InputError(fmt::format("--to must be c or dot, not '{}'", arguments.to));
  if (arguments.max_length.value_or(1) < 1) throw InputError("--max-length must be 1 or more");
  std::error_code absent;
  if (arguments.out.ends_with(".json") || std::filesystem::equivalent(arguments.out, arguments.model, absent)) {
    throw InputError(fmt::format("--out {} could overwrite the model; name a .{} file", arguments.out, arguments.to));
  }
  if (!arguments.out.empty()) require_writable(arguments.out);
  const np::Model model = np::load_model(best_file(arguments.model, "model.json"));
  const np::ExportOptions options{arguments.prefix, static_cast<std::size_t>(arguments.max_length.value_or(0))};
  const std::string text = arguments.to == "c" ? np::export_c(model, options) : report::model_dot(model);
  arguments.out.empty() ? fmt::print("{}", text) : write_file(arguments.out, text);
}

}  // namespace

void add_np_export(Command parent) {
  Command command = parent.add("export", "Write a model as one C99 file, or draw its programs for Graphviz",
                               "  evopulse np export run/model.json --to c --prefix gesture --out gesture.c\n"
                               "  evopulse np export run/model.json --to dot | dot -Tsvg > model.svg");
  auto& arguments = command.state<ExportArguments>();
  command.required("MODEL", arguments.model, "A model.json from np train, or its folder");
  command.option("--to", arguments.to, "What to write", "c|dot");
  command.option("--out", arguments.out, "Write here, and not to standard output", "FILE");
  command.option("--prefix", arguments.prefix, "The start of every name in the C file", "NAME");
  command.option(
      "--max-length", arguments.max_length,
      "Where lengths differ, the longest signal that the C file takes (default: twice the longest in training)", "N");
  command.runs([&arguments] { export_model(arguments); });
}

}  // namespace evopulse::cli
