#include "host/np/train/problem.hpp"

#include <fmt/format.h>

#include "host/io/bytes.hpp"
#include "host/io/json.hpp"
#include "host/io/signals/schema_json.hpp"

namespace evopulse::np {
namespace {

std::shared_ptr<const Dataset> read_test_file(const ProblemFiles& files, const Dataset& training) {
  ReadOptions reading = files.reading;
  reading.labels_file = files.test_labels;
  reading.expected = schema_of(training);
  auto test = std::make_shared<const Dataset>(read_dataset(files.test, reading));
  if (!test->labelled()) {
    throw InputError(fmt::format("{}: has no labels to test against; give --test-labels, or label it with `np predict`",
                                 files.test.string()));
  }
  return test;
}

// Absolute, so that `verify` works from any folder.
std::string stored_path(const std::filesystem::path& path) {
  return path.empty() ? std::string() : std::filesystem::absolute(path).lexically_normal().string();
}

ProblemFiles files_from(const Json& json) {
  ReadOptions reading = read_options_from_json(json.at("reading"));
  reading.is_known = true;
  return {.training = json.at("training").get<std::string>(),
          .test = json.at("test").get<std::string>(),
          .reading = reading,
          .test_labels = json.at("test_labels").get<std::string>(),
          .validation = json.at("validation").get<double>(),
          .validation_seed = json.at("validation_seed").get<std::uint64_t>()};
}

}  // namespace

Problem load_problem(const ProblemFiles& files) {
  if (const bool is_share = files.validation >= 0 && files.validation < 1; !is_share) {
    throw InputError(fmt::format("validation must be a share from 0 to below 1, not {}", files.validation));
  }
  if (files.validation > 0 && !files.test.empty()) throw InputError("give a test file or a validation share, not both");
  Dataset training = read_dataset(files.training, files.reading);
  require_trainable(training, files.training.string());
  Problem problem{.files = files};
  if (!files.test.empty()) problem.test = read_test_file(files, training);
  if (files.validation > 0) {
    Split split = hold_out(training, files.validation, files.validation_seed);
    training = std::move(split.training);
    problem.test = std::make_shared<const Dataset>(std::move(split.validation));
  }
  problem.training = std::make_shared<const Dataset>(std::move(training));
  return problem;
}

void require_sound(const Problem& problem) {
  if (problem.training) require_trainable(*problem.training, "the training signals");
  if (!problem.test) return;
  if (!problem.training) throw InputError("there are test signals but no training signals");
  if (!problem.test->labelled()) throw InputError("the test signals have no labels");
  if (problem.test->channels != problem.training->channels) {
    throw InputError(fmt::format("the test signals have {} channels, but the training signals have {}",
                                 problem.test->channels, problem.training->channels));
  }
}

std::string problem_inputs(const Problem& problem) {
  if (!problem.files) return json_text({{"signals", problem.training ? "memory" : "manufactured"}});
  const ProblemFiles& files = *problem.files;
  ReadOptions reading = files.reading;
  reading.labels_file = stored_path(reading.labels_file);
  return json_text({{"signals", "files"},
                    {"training", stored_path(files.training)},
                    {"test", stored_path(files.test)},
                    {"reading", read_options_to_json(reading)},
                    {"test_labels", stored_path(files.test_labels)},
                    {"validation", files.validation},
                    {"validation_seed", files.validation_seed}});
}

Problem stored_problem(const std::string& inputs) {
  const Json json = parse_json(inputs);
  if (json.at("signals") == "manufactured") return {};
  if (json.at("signals") == "files") return load_problem(files_from(json));
  throw InputError("the run's signals came from no file, so only the program that made it can run it again");
}

std::string problem_fingerprint(const Problem& problem) {
  if (!problem.training) return "manufactured";
  const std::string training = hexadecimal(fingerprint(*problem.training));
  return problem.test ? training + "-" + hexadecimal(fingerprint(*problem.test)) : training;
}

}  // namespace evopulse::np
