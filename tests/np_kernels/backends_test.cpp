#include "tests/np_kernels/cases.hpp"

namespace evopulse::np::test_cases {
namespace {

void check_against_reference(const BackendOptions& options) {
  for (const auto& [problem, expected] : solved_cases()) {
    Evaluator evaluator = problem.load(options);
    for (const Wanted& wanted : kWays) {
      CAPTURE(problem.jobs.size(), &wanted - kWays.data());
      const Scores& scores = evaluator.score(problem.jobs, wanted);
      check_scores(scores, expected, wanted);
      CHECK(scores.work.executed + scores.work.skipped == expected.work.executed);
      if (!wanted.prune) CHECK(scores.work.skipped == 0);
    }
  }
}

}  // namespace

TEST_CASE("every SIMD target scores as the reference does") {
  test::for_each_simd_target([](const std::string& name) {
    INFO(name);
    check_against_reference({.kind = BackendKind::cpu, .threads = 1});
  });
}

TEST_CASE("threads do not change the scores") { check_against_reference({.kind = BackendKind::cpu, .threads = 7}); }

TEST_CASE("the GPU scores as the reference does") {
  if (const auto gpu = test::gpu()) check_against_reference(*gpu);
}

}  // namespace evopulse::np::test_cases
