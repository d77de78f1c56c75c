#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <evopulse/error.hpp>
#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/read_flags.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::cli {
namespace {

struct NpScoreArguments {
  std::string programs;
  std::string signals;
  std::optional<int> pulses;
  bool standardise = false;
  BackendFlags backend;
  OutputFlags output;
  ReadFlags reading;
};

// Saturating would make, say, every negative sample 0, and the responses meaningless.
void require_raw_range(const Dataset& data, const std::string& path) {
  for (std::size_t signal = 0; signal < data.size(); ++signal) {
    const auto samples = data.signal(signal);
    const auto outside = std::ranges::find_if(samples, [](float value) { return value < 0 || value > np::kMaxValue; });
    if (outside == samples.end()) continue;
    throw InputError(
        fmt::format("{}: sample {} of signal {} is {}, but programs read values from 0 to 256: scale the signals, or "
                    "add --standardise",
                    path, outside - samples.begin() + 1, signal + 1, *outside));
  }
}

np::Signals signals_to_score(const NpScoreArguments& arguments, const Backend& backend) {
  const Dataset data = read_dataset(arguments.signals, arguments.reading.options());
  say_notes(arguments.output, arguments.signals, data.layout);
  if (!arguments.standardise) require_raw_range(data, arguments.signals);
  return np::prepare(backend,
                     arguments.standardise ? np::fit_preparation(backend, data) : np::Preparation(data.channels), data);
}

// What follows the whole part of each number of 256ths, exactly: "", ".00390625", ".0078125" and so on.
std::array<std::string, 256> fractions() {
  std::array<std::string, 256> texts;
  for (std::size_t part = 0; part < texts.size(); ++part)
    texts[part] = fmt::to_string(static_cast<double>(part) / 256).substr(1);
  return texts;
}

// A row for each program.
void print_responses(const np::Scores& scores, std::size_t programs, bool as_json) {
  const auto endings = fractions();
  fmt::memory_buffer row;
  for (std::size_t program = 0; program < programs; ++program) {
    row.clear();
    for (const std::int32_t response : scores.responses_of(program)) {
      if (row.size() > 0) row.push_back(as_json ? ',' : '\t');
      const fmt::format_int whole(response / 256);
      row.append(std::string_view(whole.data(), whole.size()));
      row.append(endings[response % 256]);
    }
    const std::string_view text(row.data(), row.size());
    as_json ? fmt::print("{}[{}]", program > 0 ? "," : "", text) : fmt::print("{}\n", text);
  }
}

void run_np_score(const NpScoreArguments& arguments) {
  const Backend backend(arguments.backend.options());
  const np::ProgramFile file = np::load_programs(arguments.programs);
  const int pulses = arguments.pulses.value_or(file.pulses);
  OptionInfo{"--pulses", "", 1, np::kMaxPulses, {}, false, ValueKind::whole}.accept(std::int64_t{pulses});
  const np::Signals signals = signals_to_score(arguments, backend);
  std::vector<np::Job> jobs;
  jobs.reserve(file.programs.size());
  for (const np::Program& program : file.programs) jobs.push_back({.program = &program, .pulses = pulses});

  np::Evaluator evaluator(backend);
  evaluator.load_signals(0, signals);
  const Stopwatch stopwatch;
  const np::Scores* scores = nullptr;
  try {
    scores = &evaluator.score(jobs, {.responses = true});
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arguments.programs, error.what()));
  }
  const double seconds = stopwatch.seconds();
  arguments.output.say(fmt::format("programs: {}, signals: {}, pulses: {}, on {} ({})", jobs.size(), signals.size(),
                                   pulses, backend.name(), backend.hardware()));
  // Written by hand, since a tree of JSON values would take several times the memory of the responses.
  if (arguments.output.json) fmt::print(R"({{"backend":"{}","seconds":{},"responses":[)", backend.name(), seconds);
  print_responses(*scores, jobs.size(), arguments.output.json);
  if (arguments.output.json) fmt::print("]}}\n");
}

}  // namespace

void add_np_score(Command parent) {
  Command command = parent.add("score", "Print the response of every program to every signal, a row for each program",
                               "  evopulse np score programs.json signals.csv\n"
                               "  evopulse np score programs.json GunPoint_TEST.tsv --standardise --json");
  auto& arguments = command.state<NpScoreArguments>();
  command.required("PROGRAMS", arguments.programs, "A JSON file of programs");
  command.required("SIGNALS", arguments.signals, "A table, .ts, .arff or .npy file of values from 0 to 256");
  command.option("--pulses", arguments.pulses, "How many pulses to run (default: what the programs' file says, or 20)");
  command.flag("--standardise", arguments.standardise,
               "First scale each channel to mean 128 and deviation 32 over this file");
  arguments.backend.add_to(command);
  arguments.output.add_to(command);
  arguments.reading.add_to(command);
  command.runs([&arguments] { run_np_score(arguments); });
}

}  // namespace evopulse::cli
