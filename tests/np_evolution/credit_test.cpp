#include <cmath>

#include "tests/np_evolution/support.hpp"

using namespace evopulse;
using namespace evopulse::np;
using test::node;

namespace {

// Four signals of two samples, x and y: every pair of low and high.
const std::vector<std::vector<float>> kPairs{{0, 0}, {0, 200}, {200, 0}, {200, 200}};
const std::vector<std::int32_t> kIsX{0, 0, kFullResponse, kFullResponse};
const std::vector<std::int32_t> kXor{0, kFullResponse, kFullResponse, 0};
const Node kX = node(Function::kPoint, {}, 0);
const Node kY = node(Function::kPoint, {}, 255);

std::vector<Credit> credit_on(const BackendOptions& options, const Program& program,
                              const std::vector<std::int32_t>& target) {
  Evaluator evaluator{Backend(options)};
  evaluator.load_signals(0, test::signals_of(kPairs));
  const TargetMoments moments = evaluator.load_target(0, target);
  const Job job{&program};
  std::vector<Credit> credit;
  for (const Moments& each : evaluator.score({&job, 1}, {.node_moments = true}).node_moments_of(0)) {
    credit.push_back({correlation(each, moments)});
  }
  pass_credit_back(program, credit);
  return credit;
}

void check_credit(const Program& program, const std::vector<std::int32_t>& target,
                  const std::vector<float>& correlations, const std::vector<float>& passed) {
  for (const BackendOptions& options : test::all_backends()) {
    const std::vector<Credit> credit = credit_on(options, program, target);
    for (std::size_t index = 0; index < program.nodes.size(); ++index) {
      INFO("node " << index << " on " << backend_name(options.kind));
      CHECK(std::abs(credit[index].correlation - correlations.at(index)) < 1e-4);
      CHECK(std::abs(credit[index].passed - passed.at(index)) < 1e-4);
    }
  }
}

}  // namespace

TEST_CASE("a copy of the target has full credit, though it feeds no output") {
  check_credit({{kX, kY, node(Function::kOutput, {1})}}, kIsX, {1, 0, 0}, {1, 0, 0});
}

TEST_CASE("the opposite of the target has full credit too") {
  const Program program{{kX, kY, node(Function::kSubtract, {kNoInput, 0}, 256)}};
  check_credit(program, kIsX, {1, 0, -1}, {1, 0, 1});
}

TEST_CASE("x - y, cut off at 0, is high for one signal in four, and correlates with x by 1 over root 3") {
  const float third = 1 / std::sqrt(3.0F);
  check_credit({{kX, kY, node(Function::kSubtract, {0, 1})}}, kIsX, {1, 0, third}, {1, third, third});
}

TEST_CASE("the inputs of an XOR earn nothing alone, and everything from the brigade") {
  const Program program{{kX, kY, node(Function::kSubtract, {0, 1}), node(Function::kSubtract, {1, 0}),
                         node(Function::kAdd, {2, 3}), node(Function::kOutput, {4})}};
  const float third = 1 / std::sqrt(3.0F);
  check_credit(program, kXor, {0, 0, third, third, 1, 1}, {1, 1, 1, 1, 1, 1});
}

TEST_CASE("an ignored arc passes no credit") {
  check_credit({{kX, kY, node(Function::kOutput, {0, 1})}}, kIsX, {1, 0, 1}, {1, 0, 1});
}

TEST_CASE("a constant has only the credit of what it feeds") {
  const Program program{{node(Function::kConstant, {}, 10), node(Function::kConstant, {}, 99), node(Function::kClock),
                         node(Function::kPoint, {0})}};
  check_credit(program, kIsX, {0, 0, 0, 1}, {1, 0, 0, 1});
}

TEST_CASE("the brigade goes round cycles, against the order of the nodes") {
  const Program program{{node(Function::kAdd, {2}), node(Function::kAdd, {0}), node(Function::kAdd, {1}),
                         node(Function::kOutput, {2}), node(Function::kOutput, {3})}};
  std::vector<Credit> credit{{0.1F}, {0.2F}, {0}, {-0.7F}, {0.3F}};
  pass_credit_back(program, credit);
  for (std::size_t index = 0; index < 4; ++index) CHECK(credit[index].passed == 0.7F);
  CHECK(credit[4].passed == 0.3F);
}
