#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include <evopulse/error.hpp>
#include <evopulse/np/train.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/print_study.hpp"
#include "host/cli/program.hpp"
#include "host/cli/read_flags.hpp"
#include "host/cli/settings_flags.hpp"
#include "host/np/train/champion.hpp"
#include "host/np/train/recipe.hpp"
#include "host/run/folder.hpp"

namespace evopulse::cli {
namespace {

struct TrainArguments {
  std::optional<std::string> training;
  std::optional<std::string> test;
  std::string test_labels;
  std::optional<double> validation;
  std::int64_t validation_seed = 1;
  SettingsFlags settings;
  StudyFlags study;
  ReadFlags reading;
};

np::Problem problem_of(const TrainArguments& arguments) {
  // An unset shell variable must not turn into the manufactured signals, or into no test.
  if (arguments.training == "" || arguments.test == "") throw InputError("a file's name is empty");
  if (!arguments.training) {
    if (arguments.test || arguments.validation) throw InputError("--test and --validation need a training file");
    return {};
  }
  if (arguments.validation_seed < 0) throw InputError("--validation-seed must be 0 or more");
  ReadOptions reading = arguments.reading.options();
  reading.is_known = resumes(arguments.study.out, arguments.study.resume);
  np::Problem problem = np::load_problem({.training = *arguments.training,
                                          .test = arguments.test.value_or(""),
                                          .reading = reading,
                                          .test_labels = arguments.test_labels,
                                          .validation = arguments.validation.value_or(0),
                                          .validation_seed = static_cast<std::uint64_t>(arguments.validation_seed)});
  say_notes(arguments.study.output, *arguments.training, problem.training->layout);
  if (arguments.test) say_notes(arguments.study.output, *arguments.test, problem.test->layout);
  return problem;
}

std::string description_of(const np::Problem& problem, const std::vector<np::Settings>& points) {
  std::set<std::string> recipes;
  for (const np::Settings& point : points) recipes.insert(np::recipe_name(point, problem));
  const std::string signals = problem.training ? fmt::format("{} signals of {} classes", problem.training->size(),
                                                             problem.training->classes.size())
                                               : "the paper's manufactured signals";
  return fmt::format("Recipe {}, with {},", fmt::join(recipes, " and "), signals);
}

void print_confusion(const TrainArguments& arguments, const Study& study) {
  const auto [training, test] = np::confusions_of(study.runs.front());
  if (test && test->unseen() > 0) arguments.study.output.say(np::unseen_classes_note(*test));
  if (arguments.study.output.json || study.runs.size() > 1) return;
  const char* signals = !test ? "training" : arguments.validation ? "held-out" : "test";
  fmt::print("\nOn the {} signals:\n{}", signals, np::confusion_table(test.value_or(training)));
  if (!test) arguments.study.output.say("Training accuracy flatters a model: add --test FILE or --validation 0.25.");
}

void run_np_train(const TrainArguments& arguments) {
  const std::vector<np::Settings> points = grid(np::Settings(), arguments.settings.axes());
  const np::Problem problem = problem_of(arguments);
  const Study study = np::train(problem, points, arguments.study.control(description_of(problem, points)));
  print_study(arguments.study, study);
  if (is_first_rank()) print_confusion(arguments, study);
}

}  // namespace

void add_np_train(Command parent) {
  Command command = parent.add("train", "Evolve a classifier of signals",
                               "  evopulse np train\n"
                               "  evopulse np train GunPoint_TRAIN.tsv --test GunPoint_TEST.tsv --out gunpoint\n"
                               "  evopulse np train ecg.csv --validation 0.25 --group-column patient\n"
                               "  evopulse np train --operators irnp,random --repeats 30");
  auto& arguments = command.state<TrainArguments>();
  command.option("TRAIN", arguments.training, "Labelled signals (default: the paper's manufactured ones)", "FILE");
  command.option("--test", arguments.test, "Signals to test on; they never influence the model", "FILE");
  command.option("--test-labels", arguments.test_labels, "Their labels, if in a file of their own", "FILE");
  command.option("--validation", arguments.validation, "With no --test: the share of TRAIN to hold out", "FRACTION");
  command.option("--validation-seed", arguments.validation_seed, "Draws that share, for all runs alike");
  command.section("Evolution");
  arguments.settings.add_to(command, np::Settings());
  arguments.study.add_to(command);
  arguments.reading.add_to(command);
  command.runs([&arguments] { run_np_train(arguments); });
}

}  // namespace evopulse::cli
