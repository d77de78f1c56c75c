#include <set>

#include "tests/np_evolution/support.hpp"

using namespace evopulse;
using namespace evopulse::np;
using test::breeding_with;
using test::node;

namespace {

std::vector<Credit> credit_from(const Program& program, const std::vector<float>& correlations) {
  std::vector<Credit> credit(correlations.size());
  for (std::size_t index = 0; index < credit.size(); ++index) credit[index].correlation = correlations[index];
  pass_credit_back(program, credit);
  return credit;
}

std::vector<Credit> random_credit(const Program& program, Random& random) {
  std::vector<float> correlations(program.nodes.size());
  for (float& each : correlations) each = random.chance(0.4) ? 0 : static_cast<float>(2 * random.uniform() - 1);
  return credit_from(program, correlations);
}

// Node 1 follows the target but reaches no OUTPUT, and the OUTPUT reads node 2, which is noise.
const Program kMiswired{{node(Function::kConstant, {}, 200), node(Function::kAverage, {0}),
                         node(Function::kPoint, {}, 9), node(Function::kAdd, {1, 0}), node(Function::kOutput, {2})}};
const std::vector<Credit> kMiswiredCredit = {{0, 0.9F}, {0.9F, 0.9F}, {0.1F, 0.1F}, {0.5F, 0.5F}, {0.1F, 0.1F}};

// The share of children for which `happened` holds.
double share_of(Variation variation, bool guided, const std::function<bool(const Program&)>& happened) {
  constexpr std::uint32_t kChildren = 500;
  const Breeding breeding = breeding_with(Guidance().set(static_cast<std::size_t>(variation), guided));
  const Parent parent{kMiswired, kMiswiredCredit};
  double count = 0;
  Program child;
  for (std::uint32_t index = 0; index < kChildren; ++index) {
    Random random(RandomKey{3}, 0, index);
    if (variation == Variation::kCrossover) {
      cross(child, parent, parent, breeding, random);
    } else {
      mutate(child, parent, variation, breeding, random);
    }
    count += happened(child) ? 1 : 0;
  }
  return count / kChildren;
}

void check_guidance(Variation variation, const std::function<bool(const Program&)>& happened) {
  INFO(kVariationNames[static_cast<std::size_t>(variation)]);
  const double guided = share_of(variation, true, happened);
  CHECK(guided > 0.6);
  CHECK(guided > share_of(variation, false, happened) + 0.25);
}

std::ptrdiff_t count_of(const Program& program, Function function) {
  return std::ranges::count(program.nodes, function, &Node::function);
}

}  // namespace

TEST_CASE("a long line of variations keeps every graph valid and within its size") {
  for (const int max_nodes : {2, 12, 48, kMaxNodes}) {
    for (const bool guided : {false, true}) {
      Breeding breeding = breeding_with(guided ? Guidance().set() : Guidance(), max_nodes);
      breeding.most_initial_nodes = max_nodes;
      breeding.fewest_initial_nodes = max_nodes - 1;
      breeding.outputs = max_nodes == 12 ? 0 : 3;
      Random random(RandomKey{5}, max_nodes, guided);
      Program program;
      Program mate;
      Program child;
      randomise(program, breeding, random);
      for (int step = 0; step < 600; ++step) {
        randomise(mate, breeding, random);
        const std::vector<Credit> credit = random_credit(program, random);
        if (step % 8 == 0) {
          cross(child, {program, credit}, {mate, random_credit(mate, random)}, breeding, random);
        } else {
          mutate(child, {program, credit}, breeding, random);
        }
        REQUIRE_NOTHROW(validate(child, breeding.channels));
        REQUIRE((!child.nodes.empty() && std::ssize(child.nodes) <= max_nodes));
        std::swap(program, child);
      }
    }
  }
}

TEST_CASE("each guided operator aims where the credit points") {
  check_guidance(Variation::kDeleteNode, [](const Program& child) { return count_of(child, Function::kOutput) == 0; });
  check_guidance(Variation::kDeleteArc, [](const Program& child) { return child.nodes[3] == kMiswired.nodes[3]; });
  check_guidance(Variation::kChangeFunction, [](const Program& child) { return child.nodes[4] != kMiswired.nodes[4]; });
  check_guidance(Variation::kAddArc, [](const Program& child) { return child.nodes[4].inputs[0] == 1; });
  check_guidance(Variation::kSwapArcs,
                 [](const Program& child) { return child.nodes[4].inputs[0] == 1 && child.nodes[3].inputs[0] == 2; });
  check_guidance(Variation::kAddNode, [](const Program& child) {
    return std::ranges::count(child.nodes[5].inputs, 1) + std::ranges::count(child.nodes[5].inputs, 0) > 0;
  });
  check_guidance(Variation::kCrossover, [](const Program& child) { return count_of(child, Function::kAverage) == 2; });
}

TEST_CASE("a guided new node turns round one that falls as the target rises") {
  const std::vector<Credit> credit = credit_from(kMiswired, {0, -0.9F, 0, 0, 0});
  const auto inverted = [&](Guidance guided) {
    int count = 0;
    Program child;
    for (std::uint32_t index = 0; index < 500; ++index) {
      Random random(RandomKey{4}, 0, index);
      mutate(child, {kMiswired, credit}, Variation::kAddNode, breeding_with(guided), random);
      count += child.nodes[4].inputs[0] == 5 && child.nodes[5] == node(Function::kSubtract, {2, 1}) ? 1 : 0;
    }
    return count;
  };
  CHECK(inverted(Guidance().set()) > 100);
  CHECK(inverted({}) < 15);
}

TEST_CASE("a uniform operator ignores credit, and a guided one without credit is uniform") {
  for (std::uint32_t index = 0; index < 200; ++index) {
    const auto children = [&](Guidance guided, std::span<const Credit> credit) {
      std::array<Program, 2> made;
      Random random(RandomKey{9}, 0, index);
      mutate(made[0], {kMiswired, credit}, breeding_with(guided), random);
      cross(made[1], {kMiswired, credit}, {kMiswired, credit}, breeding_with(guided), random);
      return made;
    };
    REQUIRE(children({}, kMiswiredCredit) == children({}, {}));
    REQUIRE(children(Guidance().set(), {}) == children({}, {}));
  }
}

TEST_CASE("random programs have 10 to 20 nodes, with an arc for every input") {
  const Breeding breeding = breeding_with({});
  std::set<std::size_t> sizes;
  Program program;
  for (std::uint32_t index = 0; index < 200; ++index) {
    Random random(RandomKey{1}, 0, index);
    randomise(program, breeding, random);
    sizes.insert(program.nodes.size());
    REQUIRE(count_of(program, Function::kOutput) >= 3);
    for (const Node& each : program.nodes) {
      REQUIRE(std::ranges::count(each.inputs, kNoInput) == kMaxInputs - info(each.function).arity);
    }
  }
  CHECK(sizes == std::set<std::size_t>{10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20});
}

TEST_CASE("breeding keeps the elite, and uniform operators never call the evaluator") {
  const Backend backend;
  Evaluator without_signals(backend);
  Breeder breeder(backend);
  Breeding breeding = breeding_with({});
  Pool pool{&breeding, RandomKey{2}, std::vector<Program>(30), std::vector<double>(30)};
  const std::array pools{&pool};
  breeder.populate(pools);
  pool.fitness[17] = pool.fitness[21] = 1;
  const Program elite = pool.programs[17];
  breeder.breed(pools, 1, without_signals);
  CHECK(pool.programs.front() == elite);

  breeding.guided.set();
  CHECK_CONTAINS(test::error_from([&] { breeder.breed(pools, 2, without_signals); }), "no signals");
}
