// The language of docs/programs.md, on graphs worked by hand, on every backend.
#include <cmath>

#include "host/io/files.hpp"
#include "tests/np_kernels/cases.hpp"

namespace evopulse::np::test_cases {
namespace {

using enum Function;
constexpr std::int16_t kNone = kNoInput;

Node node(Function function, std::array<float, kMaxInputs> numbers = {}, std::int16_t a = kNone,
          std::int16_t b = kNone) {
  return {.function = function, .inputs = {a, b, kNone, kNone}, .numbers = numbers};
}

// On one signal of length 8, so the value v names position v / 32.
Scores scores_of(const std::vector<Node>& nodes, int pulses) {
  static const std::vector<BackendOptions> kBackends = test::all_backends();
  Signals signals;
  std::ranges::transform(std::array<float, 8>{10, 50, 20, 50, 40, 40, 0, 30}, signals.append(8).begin(), to_sample);
  const Program program{nodes};
  const std::array jobs{Job{.program = &program, .pulses = pulses}};
  std::vector<Scores> all;
  for (const BackendOptions& options : kBackends) {
    Evaluator evaluator{Backend(options)};
    evaluator.load_signals(0, signals);
    const std::vector<std::int32_t> pruned_responses = evaluator.score(jobs, {.responses = true}).responses;
    all.push_back(evaluator.score(jobs, {.responses = true, .node_means = true}));
    CHECK(pruned_responses == all.front().responses);
    CHECK(all.back().node_means == all.front().node_means);
  }
  return all.front();
}

std::int32_t in_256ths(double value) { return static_cast<std::int32_t>(std::lround(value * 256)); }

void check_value(Function function, std::array<float, kMaxInputs> numbers, double expected) {
  CAPTURE(info(function).name, numbers);
  CHECK(scores_of({node(function, numbers)}, 1).node_means[0] == in_256ths(expected));
}

}  // namespace

TEST_CASE("arithmetic saturates") {
  check_value(kConstant, {17.5}, 17.5);
  check_value(kAdd, {100, 20.25}, 120.25);
  check_value(kAdd, {200, 200}, 256);
  check_value(kSubtract, {30, 10}, 20);
  check_value(kSubtract, {10, 30}, 0);
  check_value(kMultiply, {0.5, 9}, 4.5);
  check_value(kMultiply, {20, 20}, 256);
  check_value(kIfThenElse, {128, 1, 2}, 1);
  check_value(kIfThenElse, {127.9F, 1, 2}, 2);
  check_value(kNeuron, {128, 128, 128, 128}, 128);
  check_value(kNeuron, {144, 144, 144, 144}, 192);
  check_value(kNeuron, {0, 0, 192, 256}, 64);
}

TEST_CASE("values name positions, and a range includes both ends in either order") {
  check_value(kPoint, {31.9F}, 10);
  check_value(kPoint, {32}, 50);
  check_value(kPoint, {256}, 30);
  check_value(kAverage, {0, 256}, 30);
  check_value(kAverage, {96, 32}, 40);
  check_value(kAverage, {70, 70}, 20);
  check_value(kMin, {0, 160}, 10);
  check_value(kMax, {128, 256}, 40);
  check_value(kArgmax, {0, 256}, 48);     // the first of two 50s, at position 1
  check_value(kArgmax, {128, 256}, 144);  // position 4
  check_value(kVariance, {0, 32}, 256.0 * 400 / 1424);
  check_value(kVariance, {128, 160}, 0);
  check_value(kSlope, {0, 32}, 148);
  check_value(kSlope, {96, 160}, 123);  // 50, 40, 40 fall by 10
  check_value(kSlope, {64, 64}, 128);
}

TEST_CASE("a sample equal to the threshold is not above it") {
  // Above 30 are positions 1, 3, 4 and 5.
  check_value(kShare, {0, 256, 30}, 128);
  check_value(kCrossings, {0, 256, 30}, 128);
  check_value(kCrossings, {32, 64, 30}, 256);
  check_value(kRun, {0, 256, 30}, 96);
  check_value(kCentroid, {0, 256, 30}, 256 * 3.25 / 8);
  check_value(kCentroid, {0, 256, 50}, 0);
}

TEST_CASE("a pulse reads the pulse before, and pulse t weighs t") {
  CHECK(scores_of({node(kClock), node(kOutput, {}, 0)}, 3).responses[0] == in_256ths(((2 * 1) + (3 * 2)) / 6.0));
  CHECK(scores_of({node(kOutput, {}, 1), node(kPoint)}, 3).responses[0] == in_256ths(10 * 5 / 6.0));
  CHECK(scores_of({node(kOutput, {30}), node(kOutput, {60})}, 4).responses[0] == in_256ths(45));
  CHECK(scores_of({node(kPoint)}, 4).responses[0] == 0);
  CHECK(scores_of({node(kAdd, {0, 6}, 0)}, 3).node_means[0] == in_256ths((6 + (2 * 12) + (3 * 18)) / 6.0));
  CHECK(scores_of({node(kClock), node(kConstant, {7}, 0)}, 3).node_means[1] == in_256ths(7));  // it ignores its arc
}

TEST_CASE("READ sees the pulse before, and the last WRITE in node order wins") {
  // 3, 11.5 and 19 all name cell 3. On pulse 2 the later WRITE stores the sample 10, which pulse 3 reads.
  const Scores scores = scores_of({node(kWrite, {99, 3}), node(kRead, {19}), node(kWrite, {0, 11.5}, 3), node(kPoint),
                                   node(kRead, {4}), node(kOutput, {}, 1)},
                                  4);
  CHECK(scores.node_means[0] == in_256ths(99));
  CHECK(scores.node_means[1] == in_256ths(10 * (3 + 4) / 10.0));
  CHECK(scores.node_means[4] == 0);
  CHECK(scores.responses[0] == in_256ths(10 * 4 / 10.0));
}

TEST_CASE("a WRITE is live while a READ is, and an ignored arc keeps nothing alive") {
  Program program{{node(kOutput, {}, 1, 2), node(kRead), node(kClock), node(kWrite, {}, 4), node(kPoint)}};
  CHECK(live_nodes(program) == NodeSet(0b11011));
  CHECK(live_nodes(program, NodeSet(0b01000)) == NodeSet(0b11000));
  program.nodes[1].function = kConstant;
  CHECK(pruned(program) == Program{{node(kOutput, {}, 1), node(kConstant)}});
}

TEST_CASE("the table of the docs lists every function with its arity") {
  const std::string page = read_file(test::source_path("docs/programs.md"));
  for (const FunctionInfo& function : functions()) {
    const std::string row = "| `" + std::string(function.name) + "` | " + std::to_string(function.arity) + " |";
    CAPTURE(row);
    CHECK(page.find(row) != std::string::npos);
  }
}

TEST_CASE("a pruned program gives the same responses") {
  const auto& [problem, expected] = solved_cases().front();
  std::vector<Program> programs;
  std::vector<Job> jobs = problem.jobs;
  programs.reserve(jobs.size());
  for (Job& job : jobs) job.program = &programs.emplace_back(pruned(*job.program));
  Evaluator evaluator = problem.load(Evaluator(Backend({.kind = BackendKind::reference})));
  check_scores(evaluator.score(jobs, {.responses = true}), expected, {.responses = true});
}

}  // namespace evopulse::np::test_cases
