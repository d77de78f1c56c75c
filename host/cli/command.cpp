#include "host/cli/command.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>
#include <type_traits>

#include <evopulse/backend.hpp>
#include <evopulse/error.hpp>
#include <evopulse/settings.hpp>

namespace evopulse::cli {
namespace {

// CLI11's own conversion would read "010" as octal.
template <class Target>
void store(const std::string& name, const std::string& text, Target& target) {
  using Plain = typename detail::Required<Target>::type;
  if constexpr (std::is_arithmetic_v<Plain>) {
    Plain number{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      throw InputError(name + " must be a " + (std::is_integral_v<Plain> ? "whole " : "") + "number, not '" + text +
                       "'");
    }
    target = number;
  } else if constexpr (std::is_same_v<Plain, std::string>) {
    target = text;
  } else {
    target.push_back(text);
  }
}

}  // namespace

Command Command::add(const std::string& name, const std::string& summary, const std::string& examples) {
  CLI::App* command = app_->add_subcommand(name, summary);
  command->footer(examples.empty() ? "" : "Examples:\n" + examples);
  command->require_subcommand(0, 1);
  return {*command, *states_};
}

Command Command::group(const std::string& name, const std::string& summary) {
  Command command = add(name, summary);
  command.runs([app = command.app_] {
    if (app->get_subcommands().empty())
      throw InputError("a command is needed: see 'evopulse " + app->get_name() + " --help'");
  });
  return command;
}

template <class Target>
void Command::option(const std::string& name, Target& target, const std::string& help, const std::string& placeholder) {
  const auto take = [name, &target](const CLI::results_t& texts) {
    for (const std::string& text : texts) store(name, text, target);
    return true;
  };
  CLI::Option* option = app_->add_option(name, take, help);
  const bool is_number = std::is_arithmetic_v<typename detail::Required<Target>::type>;
  option->type_name(!placeholder.empty() || name[0] != '-' ? placeholder : is_number ? "N" : "TEXT");
  if constexpr (std::is_same_v<Target, std::vector<std::string>>) {
    option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args(name[0] != '-')->take_all();
  } else if constexpr (std::is_constructible_v<Value, Target>) {
    option->default_str(to_text(target));
  }
}

template void Command::option(const std::string&, int&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::int64_t&, const std::string&, const std::string&);
template void Command::option(const std::string&, double&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::string&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::optional<int>&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::optional<std::int64_t>&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::optional<double>&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::optional<std::string>&, const std::string&, const std::string&);
template void Command::option(const std::string&, std::vector<std::string>&, const std::string&, const std::string&);

void Command::required(const std::string& name, std::string& target, const std::string& help) {
  option(name, target, help);
  app_->get_options().back()->required();
}

void Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_->add_flag_callback(name, [&target] { target = true; }, help);
}

void Command::section(const std::string& heading) { app_->option_defaults()->group(heading); }

void Command::runs(std::function<void()> action) { app_->final_callback(std::move(action)); }

void dispatch(int argc, const char* const* argv, const std::function<void(Command)>& define) {
  CLI::App app("Evolves trail-following ants and Neural Programming classifiers, on a GPU or on all cores.",
               "evopulse");
  app.set_version_flag("--version", "evopulse " + std::string(version()));
  app.get_formatter()->column_width(34);
  app.require_subcommand(0, 1);
  std::vector<std::shared_ptr<void>> states;
  define(Command(app, states));
  app.footer(
      "Examples:\n  evopulse ant evolve\n  evopulse np train TRAIN.tsv --test TEST.tsv --out run\n"
      "  evopulse ant evolve --help");
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw InputError("a command is needed: see 'evopulse --help'");
  } catch (const CLI::Success& request) {
    app.exit(request, std::cout, std::cerr);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
}

}  // namespace evopulse::cli
