// The six mutations. Each is written once: its Chooser is guided by credit, or uniform.
#include "host/np/evolution/draft.hpp"

namespace evopulse::np {
namespace {

// A copy of the parent, whose credit follows its nodes through the edits.
class Mutant {
 public:
  Mutant(Program& child, const Parent& parent, const Breeding& breeding, Random& random)
      : program_(child),
        nodes_(child.nodes),
        breeding_(breeding),
        random_(random),
        has_credit_(!parent.credit.empty()),
        choose_(false, random) {
    child = parent.program;
    std::ranges::copy(parent.credit, credit_.begin());
  }

  void apply(Variation mutation) {
    static constexpr std::array<void (Mutant::*)(), kMutationKinds> kEdits{
        &Mutant::delete_node, &Mutant::delete_arc, &Mutant::change_function,
        &Mutant::add_arc,     &Mutant::swap_arcs,  &Mutant::add_node};
    choose_ = chooser_for(mutation, breeding_, has_credit_, random_);
    (this->*kEdits.at(static_cast<std::size_t>(mutation)))();
  }

 private:
  void delete_node() {
    if (nodes_.size() <= 1) return;
    const std::int16_t gone = worst_node();
    const auto last = static_cast<std::int16_t>(nodes_.size() - 1);
    nodes_[gone] = nodes_[last];
    credit_[gone] = credit_[last];
    nodes_.pop_back();
    for (Node& node : nodes_) {
      for (std::int16_t& input : node.inputs) input = input == gone ? kNoInput : input == last ? gone : input;
    }
  }

  void delete_arc() {
    const Arcs arcs(program_);
    if (arcs.empty()) return;
    source_of(arcs[choose_.worst(arcs.size(), [&](std::size_t arc) { return arc_credit(arcs[arc], credit_); })]) =
        kNoInput;
  }

  // The node keeps the arcs that the new function wants, and those that it ignores.
  void change_function() {
    const std::int16_t index = worst_node();
    Node node = breeding_.draw_node(random_);
    const int arity = info(node.function).arity;
    for (int slot = 0; slot < kMaxInputs; ++slot) {
      const std::int16_t old = nodes_[index].inputs[slot];
      std::int16_t& input = node.inputs[slot];
      if (slot >= arity || (input == kWantsArc && old != kNoInput)) input = old;
      if (input == kWantsArc) input = best_source(node.function);
    }
    nodes_[index] = node;
  }

  void add_arc() {
    Node& to = nodes_[choose_.best(nodes_.size(), [&](std::size_t node) { return credit_[node].passed; })];
    const int arity = info(to.function).arity;
    const std::size_t slot = random_.below(arity > 0 ? arity : kMaxInputs);
    to.inputs[slot] = best_source(to.function);
  }

  void swap_arcs() {
    Arcs arcs(program_);
    if (arcs.empty()) return;
    const Arc good = arcs[choose_.best(arcs.size(), [&](std::size_t arc) { return as_output(arcs[arc].from); })];
    arcs.keep_if([&](const Arc& arc) { return arc.used && nodes_[arc.to].function == Function::kOutput; });
    if (arcs.empty()) return;
    const Arc bad = arcs[choose_.worst(arcs.size(), [&](std::size_t arc) { return as_output(arcs[arc].from); })];
    std::swap(source_of(good), source_of(bad));
  }

  // The new node is spliced into an arc, and takes on its source's credit.
  void add_node() {
    if (std::ssize(nodes_) >= breeding_.max_nodes) return;
    Node node = breeding_.draw_node(random_);
    const Arcs arcs(program_);
    Credit credit;
    if (!arcs.empty()) {
      const Arc arc = arcs[choose_.best(arcs.size(), [&](std::size_t at) { return arc_credit(arcs[at], credit_); })];
      if (node.inputs[0] == kWantsArc) node.inputs[0] = arc.from;
      source_of(arc) = static_cast<std::int16_t>(nodes_.size());
      credit = credit_[arc.from];
    }
    for (std::int16_t& input : node.inputs) {
      if (input == kWantsArc) input = best_source(node.function);
    }
    credit_[nodes_.size()] = credit;
    nodes_.push_back(node);
  }

  std::int16_t& source_of(const Arc& arc) { return nodes_[arc.to].inputs[arc.slot]; }

  std::int16_t worst_node() const {
    return static_cast<std::int16_t>(
        choose_.worst(nodes_.size(), [&](std::size_t node) { return credit_[node].passed; }));
  }

  // An OUTPUT is helped only by a node that rises with the target.
  float as_output(std::size_t node) const { return credit_[node].correlation; }

  std::int16_t best_source(Function reader) const {
    return static_cast<std::int16_t>(choose_.best(nodes_.size(), [&](std::size_t node) {
      return reader == Function::kOutput ? as_output(node) : credit_[node].own();
    }));
  }

  const Program& program_;
  std::vector<Node>& nodes_;
  const Breeding& breeding_;
  Random& random_;
  bool has_credit_;
  Chooser choose_;
  std::array<Credit, kMaxNodes> credit_;
};

}  // namespace

void mutate(Program& child, const Parent& parent, Variation only, const Breeding& breeding, Random& random) {
  Mutant(child, parent, breeding, random).apply(only);
}

void mutate(Program& child, const Parent& parent, const Breeding& breeding, Random& random) {
  Mutant mutant(child, parent, breeding, random);
  for (int count = 0; count < breeding.mutations; ++count) {
    mutant.apply(static_cast<Variation>(random.below(kMutationKinds)));
  }
}

}  // namespace evopulse::np
