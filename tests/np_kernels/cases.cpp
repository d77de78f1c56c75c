#include "tests/np_kernels/cases.hpp"

namespace evopulse::np::test_cases {
namespace {

Case small_graphs() {
  Dice dice(1);
  Case made;
  for (const int count : {1, 5, 33}) made.add_set(dice, random_signals(dice, count, 1, 16, 16), 0);
  made.add_set(dice, random_signals(dice, 7, 2, 1, 9), 0);
  made.add_jobs(dice, 3000, {0, 1, 2, 3, 5, 8, 12, 20}, {1, 2, 3, 6, 20});
  return made;
}

Case awkward_sets() {
  Dice dice(2);
  Case made;
  for (const int count : {0, 31, 32, 64, 65, 129, 600}) {
    made.add_set(dice, random_signals(dice, count, 2, 25, 25), count % 2 * 5);
    made.add_set(dice, random_signals(dice, count, 3, 1, 40), (count + 1) % 2 * 20);
  }
  made.add_jobs(dice, 150, {4, 9, 17, 33}, {2, 6, 11});
  return made;
}

Case large_graphs() {
  Dice dice(3);
  Case made;
  for (const int count : {3, 40, 130}) made.add_set(dice, random_signals(dice, count, 1, 5, 12), 0);
  made.add_jobs(dice, 60, {40, 64, 65, 100, 129, 200, 255, 256}, {5, 9});
  return made;
}

// Only the functions that the GPU's plain blocks run, on enough tiles that each size of program gets its own launch.
Case paper_graphs() {
  using enum Function;
  constexpr std::array kFunctions{kAdd, kSubtract, kMultiply, kRead, kWrite, kPoint, kAverage, kOutput, kConstant};
  Dice dice(6);
  Case made;
  for (const int count : {70, 520}) made.add_set(dice, random_signals(dice, count, 1, 3, 9), 0);
  made.add_jobs(dice, 450, {2, 2, 3, 3, 3, 6, 6, 14, 30, 64}, {2, 5});
  for (Program& program : made.programs) {
    for (Node& node : program.nodes) node.function = kFunctions[dice.below(kFunctions.size())];
  }
  return made;
}

// With the paper's functions alone, yet a response's total is just past 32 bits.
Case many_outputs() {
  Dice dice(7);
  Case made;
  made.add_set(dice, random_signals(dice, 70, 1, 2, 2), 0);
  made.add_jobs(dice, 1, {1}, {kMaxPulses});
  auto& nodes = made.programs[0].nodes;
  nodes.assign(4, {.function = Function::kOutput, .inputs = {0, kNoInput, kNoInput, kNoInput}});
  nodes[0] = {.function = Function::kPoint};
  return made;
}

Case long_signals() {
  Dice dice(4);
  Case made;
  made.add_set(dice, random_signals(dice, 6, 1, kMaxLength, kMaxLength), 0);
  made.add_set(dice, random_signals(dice, 3, 1, 300, kMaxLength), 2);
  made.add_jobs(dice, 8, {12}, {3});
  for (Function function = Function::kVariance; function <= Function::kCentroid;
       function = static_cast<Function>(static_cast<int>(function) + 1)) {
    made.programs[0].nodes.push_back({.function = function, .numbers = {0, 256, 100}});
  }
  made.jobs[0].set = made.jobs[0].target = 0;
  for (Node& node : made.programs[0].nodes) node.channel = 0;
  return made;
}

Case many_pulses() {
  Dice dice(5);
  Case made;
  made.add_set(dice, random_signals(dice, 4, 1, 8, 8), 0);
  made.add_jobs(dice, 60, {6, 15}, {255, kMaxPulses});
  // The greatest totals there can be: nearly every node an OUTPUT of nearly 256.
  made.programs[0].nodes.assign(kMaxNodes,
                                {.function = Function::kOutput, .inputs = {0, kNoInput, kNoInput, kNoInput}});
  made.programs[0].nodes[0] = {.function = Function::kPoint};
  return made;
}

}  // namespace

const std::vector<Solved>& solved_cases() {
  static const std::vector<Solved> kSolved = [] {
    std::vector<Solved> solved;
    for (const auto make :
         {small_graphs, awkward_sets, large_graphs, paper_graphs, many_outputs, long_signals, many_pulses}) {
      Solved& next = solved.emplace_back(Solved{make()});
      next.expected =
          next.problem.load(Evaluator(Backend({BackendKind::reference}))).score(next.problem.jobs, kEverything);
    }
    return solved;
  }();
  return kSolved;
}

void check_scores(const Scores& scores, const Scores& expected, const Wanted& wanted) {
  const auto first_difference = [](const auto& got, const auto& right) {
    const auto [here, there] = std::ranges::mismatch(got, right);
    return here == got.end() && there == right.end() ? -1 : here - got.begin();
  };
  if (wanted.responses) CHECK(first_difference(scores.responses, expected.responses) == -1);
  if (wanted.moments) CHECK(first_difference(scores.moments, expected.moments) == -1);
  if (wanted.node_means) CHECK(first_difference(scores.node_means, expected.node_means) == -1);
  if (wanted.node_moments) CHECK(first_difference(scores.node_moments, expected.node_moments) == -1);
}

}  // namespace evopulse::np::test_cases
