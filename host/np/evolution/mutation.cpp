// The six mutations. Each is written once: its Chooser is guided by credit, or uniform.
#include <optional>

#include "host/np/evolution/draft.hpp"
#include "kernels/np/functions.hpp"

namespace evopulse::np {
namespace {

// An input that lowers the function's value when it rises. Found by trial, so that users' own primitives count too.
std::optional<int> falling_input(Function function) {
  constexpr Operands kTrial{128, 64, 128, 128};
  if (info(function).reads_signal()) return std::nullopt;
  const auto value = [&](const Operands& operands) { return node_value(function, operands, nullptr, 1, 1, 0); };
  for (int slot = 0; slot < info(function).arity; ++slot) {
    Operands raised = kTrial;
    raised[slot] += 16;
    if (value(raised) < value(kTrial)) return slot;
  }
  return std::nullopt;
}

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
    const auto worth = [&](const Arc& arc) {
      const FunctionInfo& reader = info(nodes_[arc.to].function);
      return arc.used && reader.reads_signal() ? merit_as_input(credit_[arc.from], reader) : arc_credit(arc, credit_);
    };
    source_of(choose_.best_arc(arcs, [&](const Arc& arc) { return -worth(arc); })) = kNoInput;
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

  // Into the worst OUTPUT among the candidates, or else the best node.
  void add_arc() {
    const std::size_t to = choose_.best(nodes_.size(), [&](std::size_t node) {
      return is_output(node) ? 2 - credit_[node].correlation : credit_[node].passed;
    });
    const int arity = info(nodes_[to].function).arity;
    const std::size_t slot = random_.below(arity > 0 ? arity : kMaxInputs);
    const std::int16_t from = nodes_[to].inputs[slot] = best_source(nodes_[to].function);
    if (is_output(to)) credit_[to] = credit_[from];
  }

  void swap_arcs() {
    Arcs arcs(program_);
    if (arcs.empty()) return;
    const Arc good = choose_.best_arc(arcs, [&](const Arc& arc) { return credit_[arc.from].correlation; });
    arcs.keep_if([&](const Arc& arc) { return feeds_output(arc); });
    if (arcs.empty()) return;
    const Arc bad = choose_.best_arc(arcs, [&](const Arc& arc) { return -credit_[arc.from].correlation; });
    std::swap(source_of(good), source_of(bad));
    credit_[bad.to] = credit_[good.from];
  }

  // The new node is spliced into an arc, most often one that feeds an OUTPUT, and takes on its source's credit.
  void add_node() {
    constexpr double kShareAtOutputs = 0.75;
    if (std::ssize(nodes_) >= breeding_.max_nodes) return;
    Node node = draw_junction();
    Credit credit;
    if (Arcs arcs(program_); !arcs.empty()) {
      const auto is_last = [&](const Arc& arc) { return feeds_output(arc); };
      if (random_.chance(kShareAtOutputs) && std::ranges::any_of(arcs, is_last)) arcs.keep_if(is_last);
      const Arc spliced = choose_.best_arc(arcs, [&](const Arc& arc) { return arc_credit(arc, credit_); });
      if (!choose_.guided() || !feeds_output(spliced) || !draw_inverter(node, spliced.from)) {
        std::int16_t& input = node.inputs[random_.below(std::max(1, info(node.function).arity))];
        if (input == kWantsArc) input = spliced.from;
      }
      source_of(spliced) = static_cast<std::int16_t>(nodes_.size());
      credit = credit_[spliced.from];
    }
    for (std::int16_t& input : node.inputs) {
      if (input == kWantsArc) input = best_source(node.function);
    }
    credit_[nodes_.size()] = credit;
    nodes_.push_back(node);
  }

  // A node with two inputs or more, if one turns up soon: the functions on offer may hold none.
  Node draw_junction() const {
    constexpr int kRedraws = 8;
    Node node = breeding_.draw_node(random_);
    for (int draw = 0; draw < kRedraws && info(node.function).arity < 2; ++draw) node = breeding_.draw_node(random_);
    return node;
  }

  // A node that falls as the target rises is no use to an OUTPUT as it is. If one has more credit than `current`, this
  // draws on until a function turns it round, and gives that function's other inputs to `current` or a better node.
  bool draw_inverter(Node& node, std::int16_t current) const {
    const auto contrary = choose_.best(nodes_.size(), [&](std::size_t each) { return -credit_[each].correlation; });
    if (-credit_[contrary].correlation <= std::max(0.0F, credit_[current].correlation)) return false;
    for (int draw = 0; draw < Chooser::kCandidates; ++draw) {
      Node candidate = draw_junction();
      const std::optional<int> slot = falling_input(candidate.function);
      if (!slot) continue;
      if (credit_[current].correlation < 0) current = best_source(Function::kOutput);
      std::ranges::replace(candidate.inputs, kWantsArc, current);
      candidate.inputs[*slot] = static_cast<std::int16_t>(contrary);
      node = candidate;
      return true;
    }
    return false;
  }

  // An OUTPUT that does not follow the target dilutes the response, so it goes first. A node that never varies adds no
  // noise and supplies numbers, so it goes last.
  std::int16_t worst_node() const {
    constexpr float kOutputHandicap = 0.5F;
    return static_cast<std::int16_t>(choose_.best(nodes_.size(), [&](std::size_t node) {
      const Credit& credit = credit_[node];
      if (is_output(node)) return kOutputHandicap - credit.correlation;
      const bool is_number = credit.correlation == 0 && !info(nodes_[node].function).reads_signal();
      return is_number ? -1 : -credit.passed;
    }));
  }

  std::int16_t best_source(Function function) const {
    const FunctionInfo& reader = info(function);
    return static_cast<std::int16_t>(
        choose_.best(nodes_.size(), [&](std::size_t node) { return merit_as_input(credit_[node], reader); }));
  }

  bool is_output(std::size_t node) const { return nodes_[node].function == Function::kOutput; }
  bool feeds_output(const Arc& arc) const { return arc.used && is_output(arc.to); }
  std::int16_t& source_of(const Arc& arc) { return nodes_[arc.to].inputs[arc.slot]; }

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
