// The first half of flattening: finds the nodes that are the same on every signal, and computes them once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <evopulse/np/evaluator.hpp>

#include "kernels/np/functions.hpp"

namespace evopulse::np {

// Node indices, in fixed storage. It filters without branching, since no predictor can learn a random graph.
class NodeList {
 public:
  int size() const { return size_; }
  const std::uint8_t* begin() const { return nodes_.data(); }
  const std::uint8_t* end() const { return nodes_.data() + size_; }

  void clear() { size_ = 0; }
  void add_if(bool wanted, int node) {
    nodes_[size_] = static_cast<std::uint8_t>(node);
    size_ += wanted ? 1 : 0;
  }
  template <class Test>
  void keep_if(const Test& test) {
    for (const int node : std::span(nodes_).first(std::exchange(size_, 0))) add_if(test(node), node);
  }

 private:
  std::array<std::uint8_t, kMaxNodes> nodes_{};
  int size_ = 0;
};

struct NodeFacts {
  static constexpr int kUnknown = -1;
  static constexpr int kNowhere = kMaxNodes;  // the source of a missing arc: it never varies, and is always settled

  const FunctionInfo* function = nullptr;
  std::array<std::uint16_t, kMaxInputs> sources{};
  bool varies = false;  // from signal to signal
  int settled = 0;      // the pulse from which its value stays the same; folding leaves it unknown if it varies
  int slot = kUnknown;  // left to the second half
};

// Keeps its storage from one job to the next.
class FoldedGraph {
 public:
  std::array<NodeFacts, kMaxNodes + 1> facts;  // of the nodes in the lists
  NodeList varying, folded;                    // together, the nodes that are wanted
  NodeList writes;
  bool is_read = false;  // the memory
  bool writes_matter = false;

  void fold(const Job& job, const Wanted& wanted);

  // Of a folded node.
  float value_after(int pulse, int node) const {
    return history_[start_of(node) + std::min(pulse, facts[node].settled)];
  }
  std::uint32_t total(int node) const;

 private:
  // A folded node that is not a constant.
  struct Moving {
    NodeFacts* facts;
    float* history;
    Function function;
    std::array<const float*, kMaxInputs> sources;  // their histories; null for a stored number
    Operands numbers;
  };

  std::size_t start_of(int node) const { return static_cast<std::size_t>(node) * (pulses_ + 1); }
  void keep_nodes(const Program& program, const Wanted& wanted);
  void find_varying();
  void start_history(const Node& node, int index);
  bool pulse_moving(int pulse, std::array<float, kMemoryCells>& memory);

  int pulses_ = 0;
  NodeList memory_users_;
  std::vector<Moving> moving_;
  std::vector<float> history_;  // [node][pulse], from pulse 0
};

}  // namespace evopulse::np
