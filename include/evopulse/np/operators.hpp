// How Neural Programming graphs are made and changed. See docs/neural-programming.md.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/program.hpp>
#include <evopulse/random.hpp>
#include <evopulse/settings.hpp>

namespace evopulse::np {

// The six mutations, then crossover.
enum class Variation : std::uint8_t {
  kDeleteNode,
  kDeleteArc,
  kChangeFunction,
  kAddArc,
  kSwapArcs,
  kAddNode,
  kCrossover,
};
inline constexpr std::size_t kMutationKinds = 6;
inline constexpr std::array<std::string_view, 7> kVariationNames{
    "delete_node", "delete_arc", "change_function", "add_arc", "swap_arcs", "add_node", "crossover"};

// The variations that credit steers, indexed by Variation. The others choose uniformly.
using Guidance = std::bitset<kVariationNames.size()>;

// In a node that has just been drawn, marks an input that is to get an arc.
inline constexpr std::int16_t kWantsArc = -2;

// Draws a function with its channel and stored numbers. Each input is kWantsArc or kNoInput. Runs on many threads.
using DrawNode = std::function<Node(Random&)>;

// The paper's nodes: a fifth are constants if `functions` has them, and the rest take the other functions in equal
// shares, with as many arcs as their arity.
DrawNode uniform_nodes(std::span<const Function> functions, std::size_t channels);

// What internal reinforcement knows of a node.
struct Credit {
  float correlation = 0;  // of its mean with the target; 0 if it never varies
  float passed = 0;       // the highest explicit credit of itself and of any node that it affects

  // Its explicit credit.
  float own() const { return correlation < 0 ? -correlation : correlation; }
};

struct Parent {
  const Program& program;
  std::span<const Credit> credit;  // for each node; empty where nothing is guided
};

// Users' own operators. They run on the calling thread, and what they return is checked.
// Selection fills `parents` with indices into `fitness`, where more is better.
using Selection = Operator<void(std::span<const double> fitness, std::span<std::uint32_t> parents, Random&)>;
using Mutation = Operator<Program(const Parent&, Random&)>;
using Crossover = Operator<Program(const Parent&, const Parent&, Random&)>;

// The rules of one pool. The defaults are those of the paper's recipe.
struct Breeding {
  DrawNode draw_node;
  std::size_t channels = 1;  // that nodes may read
  int fewest_initial_nodes = 10;
  int most_initial_nodes = 20;
  int outputs = 3;  // among the initial nodes
  int max_nodes = 48;

  int elites = 1;
  int tournament = 7;
  double mutation_rate = 0.7;
  double crossover_rate = 0.25;  // the children that remain are copies
  int mutations = 3;             // for each mutated child
  Guidance guided{};
  bool random_search = false;  // every child but the elites is a fresh random program

  // The last step for every child but the elites, such as jittering its stored numbers. Runs on many threads.
  std::function<void(Program&, Random&)> finish{};

  Selection selection{};
  Mutation mutation{};
  Crossover crossover{};
};

// Any finite numbers as a target for the Evaluator. A correlation ignores scale, so they are stretched over its range.
std::vector<std::int32_t> credit_targets(std::span<const double> targets);

// From the Evaluator's moments of a node's mean.
float correlation(const Moments& node, const TargetMoments& target);

// Sets each node's `passed` credit from the correlations: the bucket brigade.
void pass_credit_back(const Program& program, std::span<Credit> credit);

// These overwrite `child`, reusing its storage. Without credit, every choice is uniform.
void randomise(Program& child, const Breeding& breeding, Random& random);
void mutate(Program& child, const Parent& parent, const Breeding& breeding, Random& random);
void mutate(Program& child, const Parent& parent, Variation only, const Breeding& breeding, Random& random);
void cross(Program& child, const Parent& first, const Parent& second, const Breeding& breeding, Random& random);

// Programs that compete with each other.
struct Pool {
  const Breeding* breeding = nullptr;
  RandomKey key;
  std::vector<Program> programs{};
  std::vector<double> fitness{};  // more is better; the caller fills it in before each breeding

  // Where the Evaluator measures credit, usually on a small sample of the signals. Read only if something is guided.
  Job credit_job{};
  TargetMoments credit_target{};
  // A caller that knows the nodes' correlations already gives them instead, [program][node].
  std::vector<std::vector<float>> correlations{};
};

// The indices of the `count` fittest, best first. Ties go to the lower index.
std::vector<std::uint32_t> fittest(std::span<const double> fitness, std::size_t count);

// Breeds many pools at once, on all of the backend's threads, and keeps its buffers between calls. A pool's children
// depend on nothing but that pool and the generation.
class Breeder {
 public:
  explicit Breeder(const Backend& backend);
  Breeder(const Breeder&) = delete;
  Breeder& operator=(const Breeder&) = delete;
  ~Breeder();

  // Generation 0: replaces every program with a random one. Size `programs` first.
  void populate(std::span<Pool* const> pools) const;

  // Replaces the programs with their children, the elites first. One call to `evaluator` measures the credit of the
  // chosen parents, which ends the life of its last Scores.
  void breed(std::span<Pool* const> pools, std::uint32_t generation, Evaluator& evaluator);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace evopulse::np
