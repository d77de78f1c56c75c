#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace evopulse::cli {

// A command or a group of them. It keeps CLI11, which is slow to compile, in one file.
class Command {
 public:
  Command(CLI::App& app, std::vector<std::shared_ptr<void>>& states) : app_(&app), states_(&states) {}

  // `examples` ends the help.
  Command add(const std::string& name, const std::string& summary, const std::string& examples = {});
  Command group(const std::string& name, const std::string& summary);

  // Where the parsed values go: it lives as long as the command does.
  template <class Arguments>
  Arguments& state() {
    const auto arguments = std::make_shared<Arguments>();
    states_->push_back(arguments);
    return *arguments;
  }

  // "--name" is an option and "NAME" a positional argument; the help shows the value's default.
  // Target is an int, an int64_t, a double or a string, or an optional one, or a vector of strings ("--name" may then
  // be repeated).
  template <class Target>
  void option(const std::string& name, Target& target, const std::string& help, const std::string& placeholder = {});

  void required(const std::string& name, std::string& target, const std::string& help);
  void flag(const std::string& name, bool& target, const std::string& help);

  // The heading that later options stand under in the help.
  void section(const std::string& heading);

  void runs(std::function<void()> action);

 private:
  CLI::App* app_;
  std::vector<std::shared_ptr<void>>* states_;
};

// Parses the command line and runs the command that it names. Throws InputError for bad usage.
void dispatch(int argc, const char* const* argv, const std::function<void(Command)>& define);

}  // namespace evopulse::cli
