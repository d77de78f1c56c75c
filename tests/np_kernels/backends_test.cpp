#include "tests/np_kernels/cases.hpp"
#include "tests/np_kernels/host_device.hpp"

namespace evopulse::np::test_cases {
namespace {

// One evaluator takes all the cases in turn, so that its buffers are reused.
void check_against_reference(Evaluator evaluator) {
  for (const auto& [problem, expected] : solved_cases()) {
    evaluator = problem.load(std::move(evaluator));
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
    check_against_reference(Evaluator(Backend({.kind = BackendKind::cpu, .threads = 1})));
  });
}

TEST_CASE("threads do not change the scores") {
  check_against_reference(Evaluator(Backend({.kind = BackendKind::cpu, .threads = 7})));
}

TEST_CASE("the CUDA kernels, run on the host, score as the reference does") {
  check_against_reference(emulated_gpu(GENERATE(ThreadOrder::kRising, ThreadOrder::kFalling)));
}

TEST_CASE("a bad program in a late wave leaves the GPU ready for the next call") {
  const auto& [problem, expected] = solved_cases().front();
  Evaluator evaluator = problem.load(emulated_gpu(ThreadOrder::kRising));
  const Program bad{{{.function = Function::kPoint, .channel = 9}}};
  std::vector<Job> jobs(problem.jobs.rbegin(), problem.jobs.rend());
  jobs.back().program = &bad;
  CHECK_CONTAINS(test::error_from([&] { evaluator.score(jobs, {.moments = true}); }), "reads channel 9");
  check_scores(evaluator.score(problem.jobs, {.moments = true}), expected, {.moments = true});
}

TEST_CASE("the GPU scores as the reference does") {
  if (const auto gpu = test::gpu()) check_against_reference(Evaluator(Backend(*gpu)));
}

}  // namespace evopulse::np::test_cases
