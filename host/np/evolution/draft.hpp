// A child while it is being edited, and the one way in which operators choose among its parts.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <evopulse/np/operators.hpp>

namespace evopulse::np {

// Input `slot` of node `to`, which comes from node `from`.
struct Arc {
  std::uint8_t from;
  std::uint8_t to;
  std::uint8_t slot;
  bool used;  // by the function of `to`
};

// On the stack, since a child is made in well under a microsecond.
class Arcs {
 public:
  explicit Arcs(const Program& program) {
    const auto table = functions();
    for (std::size_t to = 0; to < program.nodes.size(); ++to) {
      const Node& node = program.nodes[to];
      const int arity = table[static_cast<std::size_t>(node.function)].arity;
      for (std::uint8_t slot = 0; slot < kMaxInputs; ++slot) {
        arcs_[size_] = {static_cast<std::uint8_t>(node.inputs[slot]), static_cast<std::uint8_t>(to), slot,
                        slot < arity};
        size_ += node.inputs[slot] != kNoInput ? 1 : 0;
      }
    }
  }

  template <class Keep>
  void keep_if(Keep keep) {
    size_ =
        std::remove_if(arcs_.data(), arcs_.data() + size_, [&](const Arc& arc) { return !keep(arc); }) - arcs_.data();
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Arc& operator[](std::size_t index) const { return arcs_[index]; }
  const Arc* begin() const { return arcs_.data(); }
  const Arc* end() const { return arcs_.data() + size_; }

 private:
  std::array<Arc, std::size_t{kMaxNodes} * kMaxInputs> arcs_;
  std::size_t size_ = 0;
};

// An ignored arc has none; any other has the lower of its ends' credit.
inline float arc_credit(const Arc& arc, std::span<const Credit> credit) {
  return arc.used ? std::min(credit[arc.from].passed, credit[arc.to].passed) : 0;
}

// How well a node would serve as an input of `reader`. An OUTPUT needs one that rises with the target. A function
// that reads the signal takes its inputs as positions, which should hold still.
inline float merit_as_input(const Credit& source, const FunctionInfo& reader) {
  if (reader.has(uses::kOutput)) return source.correlation;
  return reader.reads_signal() ? -source.own() : source.own();
}

// A guided choice is the best of a few candidates. A plain one is uniform, and never asks for a score.
class Chooser {
 public:
  static constexpr int kCandidates = 8;

  Chooser(bool guided, Random& random) : guided_(guided), random_(&random) {}

  bool guided() const { return guided_; }

  template <class Score>
  std::size_t best(std::size_t count, Score score) const {
    if (!guided_) return random_->below(count);
    std::size_t chosen = 0;
    float highest = 0;
    std::uint32_t word = 0;
    for (int draw = 0; draw < kCandidates; ++draw) {
      word = draw % 2 == 0 ? random_->bits() : word >> 16U;  // half a word is plenty for at most 1,024 parts
      const std::size_t candidate = ((word & 0xffffU) * count) >> 16U;
      const float value = score(candidate);
      const bool better = draw == 0 || value > highest;
      chosen = better ? candidate : chosen;
      highest = better ? value : highest;
    }
    return chosen;
  }

  template <class Score>
  Arc best_arc(const Arcs& arcs, Score score) const {
    return arcs[best(arcs.size(), [&](std::size_t arc) { return score(arcs[arc]); })];
  }

 private:
  bool guided_;
  Random* random_;
};

inline Chooser chooser_for(Variation variation, const Breeding& breeding, bool has_credit, Random& random) {
  return {has_credit && breeding.guided[static_cast<std::size_t>(variation)], random};
}

}  // namespace evopulse::np
