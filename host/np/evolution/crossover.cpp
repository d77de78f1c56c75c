// Crossover cuts each parent in two, and joins one side of each.
#include "host/np/evolution/draft.hpp"

namespace evopulse::np {
namespace {

// One bit for each node says which side it is on.
struct Cut {
  std::array<std::uint32_t, kMaxNodes / 32> bits{};

  Cut(std::size_t nodes, Random& random) {
    for (std::size_t word = 0; word * 32 < nodes; ++word) bits[word] = random.bits();
  }
  unsigned side(std::size_t node) const { return (bits[node / 32] >> (node % 32)) & 1U; }
};

// The mean credit of the arcs that are cut, over that of the others.
float damage(const Cut& cut, const Arcs& arcs, std::span<const Credit> credit) {
  constexpr float kTiny = 1e-3F;
  float severed = 0;
  float total = 0;
  unsigned count = 0;
  for (const Arc& arc : arcs) {
    const unsigned is_cut = cut.side(arc.from) ^ cut.side(arc.to);
    const float value = arc_credit(arc, credit);
    severed += value * static_cast<float>(is_cut);
    total += value;
    count += is_cut;
  }
  const auto mean = [](float sum, std::size_t items) { return sum / std::max(1.0F, static_cast<float>(items)); };
  return mean(severed, count) / (mean(total - severed, arcs.size() - count) + kTiny);
}

// The nodes that a parent passes on.
class Fragment {
 public:
  Fragment(const Parent& parent, std::size_t most, const Chooser& choose, Random& random) : parent_(parent) {
    const std::size_t nodes = parent.program.nodes.size();
    Cut cut(nodes, random);
    unsigned side = 0;
    if (choose.guided()) {
      cut = gentlest_cut(cut, random);
      side = richer_side(cut);
    }
    for (std::size_t node = 0; node < nodes; ++node) {
      const bool kept = cut.side(node) == side && size_ < most;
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
  Cut gentlest_cut(Cut gentlest, Random& random) const {
    const Arcs arcs(parent_.program);
    float least = damage(gentlest, arcs, parent_.credit);
    for (int tried = 1; tried < Chooser::kCandidates; ++tried) {
      const Cut cut(parent_.program.nodes.size(), random);
      const float value = damage(cut, arcs, parent_.credit);
      if (value < least) gentlest = cut;
      least = std::min(least, value);
    }
    return gentlest;
  }

  unsigned richer_side(const Cut& cut) const {
    std::array<float, 2> sums{};
    for (std::size_t node = 0; node < parent_.credit.size(); ++node)
      sums[cut.side(node)] += parent_.credit[node].passed;
    return sums[1] > sums[0] ? 1 : 0;
  }

  std::size_t best_source(const Chooser& choose, Function reader) const {
    return choose.best(size_, [&](std::size_t member) {
      const Credit& c = parent_.credit[members_[member]];
      return reader == Function::kOutput ? c.correlation : c.own();
    });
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
