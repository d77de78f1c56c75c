#include <algorithm>

#include "tests/signals/support.hpp"

namespace evopulse::test {
namespace {

// As the archive's .tsv files have it, from signal `first` on.
std::string as_table(const Dataset& data, std::size_t first, std::size_t count, bool labelled) {
  const std::size_t longest = std::ranges::max(data.lengths);
  std::string text;
  for (std::size_t signal = first; signal < first + count; ++signal) {
    const auto samples = data.channel(signal);
    if (labelled) text += data.classes[data.labels[signal]] + "\t";
    text += fmt::format("{}", fmt::join(samples.begin(), samples.end(), "\t"));
    for (std::size_t pad = samples.size(); pad < longest; ++pad) text += "\tNaN";
    text += "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("other tools' files load as they describe them") {
  const auto folder = shared_data("formats");
  if (!folder) return;
  for (const auto& [name, shape] :
       std::vector<std::pair<std::string, std::string>>{{"ts_timestamps.ts", "4 x 1 x 4-4, 2"},
                                                        {"ts_percent_comments.ts", "20 x 1 x 24-24, 2"},
                                                        {"ts_unequal_small.ts", "20 x 1 x 20-24, 2"},
                                                        {"ts_multivariate_unequal.ts", "20 x 12 x 10-26, 9"},
                                                        {"arff_multivariate.arff", "40 x 6 x 100-100, 4"},
                                                        {"ecg200.arff", "100 x 1 x 96-96, 2"},
                                                        {"ecg200.tsv", "100 x 1 x 96-96, 2"},
                                                        {"ecg200_spaces.txt", "100 x 1 x 96-96, 2"},
                                                        {"ecg200_old_noext", "100 x 1 x 96-96, 2"}}) {
    const Dataset data = read_dataset(*folder / name);
    const auto [shortest, longest] = std::ranges::minmax(data.lengths);
    CHECK(fmt::format("{} x {} x {}-{}, {}", data.size(), data.channels, shortest, longest, data.classes.size()) ==
          shape);
  }
  CHECK_CONTAINS(error_from([&] { read_dataset(*folder / "ts_regression.ts"); }), "regression targets");
  CHECK(fingerprint(read_dataset(*folder / "arff_multivariate.arff")) ==
        fingerprint(read_dataset(*folder / "../ucr/BasicMotions/BasicMotions_TRAIN.ts")));
}

TEST_CASE("archive sets load with no options, and so does any part of a test file") {
  const auto folder = shared_data("ucr");
  if (!folder) return;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder)) {
    std::string path = entry.path().string();
    if (path.rfind("_TRAIN") == path.npos) continue;
    INFO(path);
    const Dataset training = read_dataset(path);
    require_trainable(training, path);
    const ReadOptions options{.expected = schema_of(training)};
    const Dataset testing = read_dataset(path.replace(path.rfind("_TRAIN"), 6, "_TEST"), options);
    CHECK(testing.labelled());
    CHECK(testing.classes == training.classes);
    if (testing.channels > 1) continue;
    CHECK(read_text(as_table(training, 0, training.size(), true)).labels == training.labels);
    for (const std::size_t count : {3, 5, 10}) {
      for (const bool labelled : {true, false}) {
        const Dataset part = read_text(as_table(testing, count, count, labelled), options);
        CHECK(part.labelled() == labelled);
        CHECK(std::ranges::equal(part.lengths, std::span(testing.lengths).subspan(count, count)));
      }
    }
  }
}

}  // namespace evopulse::test
