// Crossover cuts each parent in two, and joins one side of each.
#include "host/np/evolution/draft.hpp"

namespace evopulse::np {
namespace {

// One bit for each node says which side it is on.
struct Cut {
  std::array<std::uint32_t, kMaxNodes / 32> bits{};

  int side(std::size_t node) const { return static_cast<int>((bits[node / 32] >> (node % 32)) & 1U); }
};

Cut random_cut(std::size_t nodes, Random& random) {
  Cut cut;
  for (std::size_t word = 0; word * 32 < nodes; ++word) cut.bits[word] = random.bits();
  return cut;
}

using PerCut = std::array<float, Chooser::kCandidates>;

// The bits of a byte as zeros and ones, so that an arc is tallied for all the cuts at once.
constexpr auto kBitsOfByte = [] {
  std::array<PerCut, std::size_t{1} << Chooser::kCandidates> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (std::size_t bit = 0; bit < table[byte].size(); ++bit) table[byte][bit] = static_cast<float>(byte >> bit & 1U);
  }
  return table;
}();

// Of a few random cuts, the one whose severed arcs have the least mean credit, relative to that of the others.
Cut gentlest_cut(const Parent& parent, Random& random) {
  constexpr float kTiny = 1e-3F;
  const std::size_t nodes = parent.program.nodes.size();
  std::array<Cut, Chooser::kCandidates> cuts;
  std::array<std::uint8_t, kMaxNodes> sides{};  // a bit for each cut
  for (std::size_t tried = 0; tried < cuts.size(); ++tried) {
    cuts[tried] = random_cut(nodes, random);
    for (std::size_t node = 0; node < nodes; ++node) sides[node] |= cuts[tried].side(node) << tried;
  }

  const Arcs arcs(parent.program);
  PerCut severed_credit{};
  PerCut severed{};
  float total = 0;
  for (const Arc& arc : arcs) {
    const float credit = arc_credit(arc, parent.credit);
    const PerCut& is_cut = kBitsOfByte[sides[arc.from] ^ sides[arc.to]];
    total += credit;
    for (std::size_t tried = 0; tried < cuts.size(); ++tried) {
      severed_credit[tried] += credit * is_cut[tried];
      severed[tried] += is_cut[tried];
    }
  }
  PerCut damage{};
  for (std::size_t tried = 0; tried < cuts.size(); ++tried) {
    const float whole = static_cast<float>(arcs.size()) - severed[tried];
    const float mean_of_whole = (total - severed_credit[tried]) / std::max(1.0F, whole);
    damage[tried] = severed_credit[tried] / std::max(1.0F, severed[tried]) / (mean_of_whole + kTiny);
  }
  return cuts[std::ranges::min_element(damage) - damage.begin()];
}

NodeSet nodes_on(int side, const Cut& cut, std::size_t nodes) {
  NodeSet chosen;
  for (std::size_t node = 0; node < nodes; ++node) chosen[node] = cut.side(node) == side;
  return chosen;
}

// The side with the best node, less the functions that have no credit at all. Leaving those behind keeps programs
// small, which pays for measuring credit.
NodeSet guided_side(const Parent& parent, Random& random) {
  const std::vector<Node>& nodes = parent.program.nodes;
  const Cut cut = gentlest_cut(parent, random);
  const auto best = std::ranges::max_element(parent.credit, {}, &Credit::correlation) - parent.credit.begin();
  NodeSet chosen = nodes_on(cut.side(best), cut, nodes.size());
  if (std::ranges::max(parent.credit, {}, &Credit::passed).passed == 0) return chosen;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const Function function = nodes[node].function;
    if (parent.credit[node].passed == 0 && function != Function::kOutput && function != Function::kConstant) {
      chosen[node] = false;
    }
  }
  return chosen;
}

// The nodes that a parent passes on.
class Fragment {
 public:
  Fragment(const Parent& parent, std::size_t most, const Chooser& choose, Random& random) : parent_(parent) {
    const std::size_t nodes = parent.program.nodes.size();
    const NodeSet side = choose.guided() ? guided_side(parent, random) : nodes_on(0, random_cut(nodes, random), nodes);
    for (std::size_t node = 0; node < nodes; ++node) {
      const bool kept = side[node] && size_ < most;
      place_[node] = kept ? static_cast<std::int16_t>(size_) : kNoInput;
      if (kept) members_[size_++] = static_cast<std::uint8_t>(node);
    }
  }

  std::size_t size() const { return size_; }

  // Copies the nodes to `child` from `start` on. Inputs that the cut severed come from `other`, at `other_start`.
  void join(Program& child, std::size_t start, const Fragment& other, std::size_t other_start,
            const Chooser& choose) const {
    for (std::size_t member = 0; member < size_; ++member) {
      Node& node = child.nodes[start + member] = parent_.program.nodes[members_[member]];
      for (std::int16_t& input : node.inputs) {
        if (input == kNoInput) continue;
        if (place_[input] != kNoInput) {
          input = static_cast<std::int16_t>(start + place_[input]);
        } else {
          input = other.size_ == 0 ? kNoInput
                                   : static_cast<std::int16_t>(other_start + other.best_source(choose, node.function));
        }
      }
    }
  }

 private:
  std::size_t best_source(const Chooser& choose, Function function) const {
    const FunctionInfo& reader = info(function);
    return choose.best(size_,
                       [&](std::size_t member) { return merit_as_input(parent_.credit[members_[member]], reader); });
  }

  const Parent& parent_;
  std::array<std::uint8_t, kMaxNodes> members_;  // the parent's nodes that are kept
  std::array<std::int16_t, kMaxNodes> place_;    // for each of the parent's nodes, its index in members_ or kNoInput
  std::size_t size_ = 0;
};

}  // namespace

void cross(Program& child, const Parent& first, const Parent& second, const Breeding& breeding, Random& random) {
  const bool has_credit = !first.credit.empty() && !second.credit.empty();
  const Chooser choose = chooser_for(Variation::kCrossover, breeding, has_credit, random);
  const Fragment head(first, breeding.max_nodes, choose, random);
  const Fragment tail(second, breeding.max_nodes - head.size(), choose, random);
  if (head.size() + tail.size() == 0) {
    child = first.program;
    return;
  }
  child.nodes.resize(head.size() + tail.size());
  head.join(child, 0, tail, head.size(), choose);
  tail.join(child, head.size(), head, 0, choose);
}

}  // namespace evopulse::np
