#include <set>

#include "tests/signals/support.hpp"

namespace evopulse::test {
namespace {

// Sorted by class, as many files are. Each signal's one sample is its index.
Dataset with_class_sizes(const std::vector<std::size_t>& sizes) {
  Dataset data;
  std::vector<std::string> labels;
  for (std::size_t label = 0; label < sizes.size(); ++label)
    labels.insert(labels.end(), sizes[label], std::to_string(label));
  for (std::size_t index = 0; index < labels.size(); ++index) add_signal(data, std::vector{static_cast<float>(index)});
  set_labels(data, labels);
  return data;
}

}  // namespace

TEST_CASE("a hold-out is stratified, shuffled and seeded") {
  const Dataset data = with_class_sizes({100, 20, 2, 1});
  const Split split = hold_out(data, 0.2, 1);
  CHECK(class_counts(split.validation) == std::vector<std::size_t>{20, 4, 1, 0});
  CHECK(class_counts(split.training) == std::vector<std::size_t>{80, 16, 1, 1});
  std::set<float> all(split.training.samples.begin(), split.training.samples.end());
  all.insert(split.validation.samples.begin(), split.validation.samples.end());
  CHECK(all.size() == data.size());
  CHECK(hold_out(data, 0.2, 1).validation.samples == split.validation.samples);
  CHECK(hold_out(data, 0.2, 2).validation.samples != split.validation.samples);
  CHECK_CONTAINS(error_from([&] { hold_out(data, 1, 1); }), "between 0 and 1");
}

TEST_CASE("a hold-out never parts a group") {
  Dataset data = with_class_sizes({60, 60});
  data.groups.resize(data.size());
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    // Ten groups that span both classes, or twelve that each lie in one.
    for (std::size_t index = 0; index < data.size(); ++index)
      data.groups[index] = seed % 2 == 0 ? index % 10 : index / 10;
    const Split split = hold_out(data, 0.3, seed);
    const std::set<std::uint32_t> held(split.validation.groups.begin(), split.validation.groups.end());
    for (const std::uint32_t group : split.training.groups) REQUIRE_FALSE(held.contains(group));
    CHECK(class_counts(split.validation) == std::vector<std::size_t>(2, seed % 2 == 0 ? 18 : 20));
  }
  CHECK(hold_out(data, 0.01, 1).validation.size() > 0);
  data.groups = data.labels;
  CHECK_CONTAINS(error_from([&] { hold_out(data, 0.3, 1); }), "nothing can be held out");
}

TEST_CASE("the fingerprint follows the content, not the format") {
  const std::uint64_t print = fingerprint(read_text("a,1,2\nb,3,1\n"));
  CHECK(fingerprint(read_text("@classLabel true b a\n@data\n1.0,2:a\n3,1:b\n")) == print);
  for (const char* other : {"a,1,2\nb,3,2\n", "b,1,2\na,3,1\n", "a,1,2\nc,3,1\n", "a,1\nb,2,3,1\n"}) {
    CHECK(fingerprint(read_text(other)) != print);
  }
}

TEST_CASE("training needs two classes") {
  CHECK_CONTAINS(error_from([] { require_trainable(read_text("a,1,2\na,3,1\n"), "f"); }),
                 "f: all signals are of one class");
  CHECK_CONTAINS(error_from([] { require_trainable(read_text(rows_of("{2}")), "f"); }), "f: found no labels");
}

}  // namespace evopulse::test
