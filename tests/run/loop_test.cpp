#include <fstream>

#include "host/io/files.hpp"
#include "host/run/folder.hpp"
#include "tests/run/toy.hpp"
#include "tests/support/test.hpp"

namespace evopulse::test {
namespace {

const std::vector<Toy> kMixed{
    {}, {.size = 2, .islands = 5}, {.generations = 30, .islands = 2, .stop_at = 70}, {.stop_at = 30}};

std::vector<std::string> digests(const Study& study) {
  std::vector<std::string> all;
  all.reserve(study.runs.size());
  for (const Run& run : study.runs)
    all.push_back(run_digest(run) + std::to_string(run.evaluations_to_target.value_or(0)));
  return all;
}

Study run_mixed(const Control& control) { return run_toys(kMixed, control); }

Control stopping_after(int turns, Control control) {
  control.checkpoint_seconds = 0;
  control.on_progress = [turns](const Study&, double) mutable { return --turns > 0; };
  return control;
}

}  // namespace

TEST_CASE("a study is the same however it is cut into waves and ranks") {
  const auto expected = digests(run_mixed({.repeats = 3}));
  const int ranks = GENERATE(1, 2, 3, 7);
  const std::uint64_t limit = GENERATE(1, 8000000, 0);
  CHECK(digests(on_ranks(ranks, {.repeats = 3, .memory_limit = limit}, run_mixed)) == expected);
}

TEST_CASE("each point of a sweep is the run made alone") {
  const Study sweep = run_mixed({});
  for (std::size_t point = 0; point < kMixed.size(); ++point) {
    CHECK(run_digest(sweep.runs[point]) == run_digest(run_toys({kMixed[point]}, {}).runs[0]));
  }
  CHECK(sweep.swept == std::vector<std::string>{"generations", "size", "islands", "stop_at"});
}

TEST_CASE("migrants arrive only after the interval") {
  const auto totals = [](int every) {
    return run_toys({{.islands = 2, .every = every}}, {}).runs[0].history.column("total");
  };
  CHECK(totals(3)[2] == totals(100)[2]);
  CHECK(totals(3)[3] > totals(100)[3]);
}

TEST_CASE("a run ends at the first step that reaches its target") {
  const Run run = run_toys({{.generations = 100, .size = 7, .islands = 3, .stop_at = 50}}, {}).runs[0];
  const std::vector<double> totals = run.history.column("total");
  CHECK(totals.back() >= 50);
  CHECK(totals[totals.size() - 2] < 50);
  CHECK(run.evaluations_to_target == 7 * 3 * std::ssize(totals));
}

TEST_CASE("a callback ends one run and leaves the others") {
  const auto until_four = [](const Run& run) { return run.seed != 2 || run.history.rows.size() < 4; };
  const Study study = run_toys({{}}, {.repeats = 2, .on_generation = until_four});
  CHECK(study.runs[0].history.rows.size() == 12);
  CHECK(study.runs[1].history.rows.size() == 4);
  CHECK(value_of(study.runs[1].results, "total") == Value(study.runs[1].history.rows.back().values[1]));
}

TEST_CASE("a stopped study resumes on other ranks and in other waves") {
  const Scratch scratch;
  const int turns = GENERATE(1, 3, 4, 14);
  const Control first{.repeats = 2, .out = scratch / "run", .resume = true, .memory_limit = 6000000};
  CHECK_THROWS_AS(on_ranks(2, stopping_after(turns, first), run_mixed), Stopped);
  const Control rest{.repeats = 2, .out = scratch / "run", .resume = true, .keep_states = true};
  const Study unbroken = run_mixed({.repeats = 2, .keep_states = true});
  for (const int ranks : {3, 1}) {
    const Study resumed = on_ranks(ranks, rest, run_mixed);
    CHECK(digests(resumed) == digests(unbroken));
    CHECK(resumed.runs[2].states == unbroken.runs[2].states);
  }
}

TEST_CASE("resuming may raise the generations and nothing else") {
  const Scratch scratch;
  const Control control{.out = scratch / "run", .resume = true};
  run_toys({{.generations = 6, .islands = 2}}, control);
  const auto refusal = [&](const Toy& toy) { return error_from([&] { run_toys({toy}, control); }); };
  CHECK_CONTAINS(refusal({.generations = 5, .islands = 2}), "generations was 6 and is now 5");
  CHECK_CONTAINS(refusal({.generations = 6, .islands = 3}), "islands was 2 and is now 3");
  CHECK_CONTAINS(refusal({.generations = 6, .islands = 2, .data = "other"}), "have changed");
  CHECK(digests(run_toys({{.islands = 2}}, control)) == digests(run_toys({{.islands = 2}}, {})));
}

TEST_CASE("a folder that holds a run is replaced only by force") {
  const Scratch scratch;
  run_toys({{}}, {.repeats = 2, .out = scratch / "run"});
  scratch.write("run/notes.txt", "mine");
  CHECK_CONTAINS(error_from([&] { run_toys({{}}, {.out = scratch / "run"}); }), "already holds a run");
  run_toys({{}}, {.out = scratch / "run", .force = true});
  CHECK(!std::filesystem::exists(scratch / "run/summary.csv"));
  CHECK(!std::filesystem::exists(scratch / "run/runs"));
  CHECK(read_file(scratch / "run/notes.txt") == "mine");

  const Folder taken(scratch / "run");
  CHECK_CONTAINS(error_from([&] { run_toys({{}}, {.out = scratch / "run", .force = true}); }), "another process");
}

TEST_CASE("every cut and every changed byte of a checkpoint is noticed") {
  const Scratch scratch;
  const Control control{.out = scratch / "run", .resume = true};
  const auto resume = [&] { run_toys({{.generations = 2}}, control); };
  resume();
  const std::string whole = read_file(scratch / "run/checkpoint.bin");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    for (const std::string& damaged : {changed, whole.substr(0, at)}) {
      scratch.write("run/checkpoint.bin", damaged);
      CHECK_CONTAINS(error_from(resume), "checkpoint.bin: ");
    }
  }
  scratch.write("run/checkpoint.bin", "evopulse-checkpoint 2\n");
  CHECK_CONTAINS(error_from(resume), "newer evopulse");
}

TEST_CASE("a population that cannot fit is refused") {
  CHECK_CONTAINS(error_from<CapacityError>([] { run_toys({{.size = 2000000000}}, {}); }), "host memory");
}

TEST_CASE("histograms are dropped on request, but never from a run folder") {
  const Scratch scratch;
  CHECK(run_toys({{}}, {.keep_histograms = false}).runs[0].history.rows[0].histogram.empty());
  CHECK(!run_toys({{}}, {.out = scratch / "run", .keep_histograms = false}).runs[0].history.rows[0].histogram.empty());
}

TEST_CASE("a sweep's tables are tidy, and text stays text") {
  const Scratch scratch;
  run_toys({{.generations = 1, .label = "=1+1"}, {.generations = 1, .label = "a,\"b\""}}, {.out = scratch / "run"});
  const std::string history = read_file(scratch / "run/history.csv");
  CHECK(history.starts_with("label,seed,generation,total\n\"'=1+1\",1,1,"));
  CHECK_CONTAINS(history, "\n\"a,\"\"b\"\"\",1,1,");
}

}  // namespace evopulse::test
