#include "host/np/folding.hpp"

#include "kernels/np/flat.hpp"
#include "kernels/np/rules.hpp"

namespace evopulse::np {

void FoldedGraph::fold(const Job& job, const Wanted& wanted) {
  pulses_ = job.pulses;
  keep_nodes(*job.program, wanted);
  find_varying();
  history_.resize(std::max(history_.size(), job.program->nodes.size() * (pulses_ + 1)));
  moving_.clear();
  for (const int node : folded) start_history(job.program->nodes[node], node);
  std::array<float, kMemoryCells> memory{};
  for (int pulse = 1; pulse <= pulses_; ++pulse) {
    if (!pulse_moving(pulse, memory) && pulse > 1) break;  // on pulse 1 the constants change too
  }
}

std::uint32_t FoldedGraph::total(int node) const {
  const int last = std::max(facts[node].settled, 1);
  std::uint32_t total = pulse_weight(last, last, pulses_) * rules::to_256ths(value_after(last, node));
  for (int pulse = 1; pulse < last; ++pulse) total += pulse * rules::to_256ths(history_[start_of(node) + pulse]);
  return total;
}

void FoldedGraph::keep_nodes(const Program& program, const Wanted& wanted) {
  const auto table = functions();
  const NodeSet live = wanted.prune && !wants_nodes(wanted) ? live_nodes(program) : NodeSet().set();
  for (NodeList* list : {&folded, &writes, &memory_users_}) list->clear();
  for (int index = 0; index < std::ssize(program.nodes); ++index) folded.add_if(live[index], index);
  for (const int index : folded) {
    const Node& node = program.nodes[index];
    const FunctionInfo& function = table[static_cast<std::size_t>(node.function)];
    facts[index] = {.function = &function,
                    .varies = function.reads_signal() || (!wanted.prune && node.function != Function::kConstant),
                    .settled = NodeFacts::kUnknown};
    for (int i = 0; i < kMaxInputs; ++i) {
      // An ignored arc becomes kNoInput, which is the greatest number once it is unsigned.
      facts[index].sources[i] = std::min<unsigned>(node.inputs[i] | -int{i >= function.arity}, NodeFacts::kNowhere);
    }
    writes.add_if(function.has(uses::kWrite), index);
    memory_users_.add_if((function.uses & (uses::kRead | uses::kWrite)) != 0, index);
  }
  is_read = memory_users_.size() > writes.size();
  writes_matter = writes.size() > 0 && (is_read || !wanted.prune);
}

// It spreads along the arcs, and through the memory: if one READ or WRITE varies, they all run on the backend.
void FoldedGraph::find_varying() {
  const auto varies = [&](int node) { return facts[node].varies; };
  varying = folded;
  for (int before = -1; before != folded.size();) {
    before = folded.size();
    for (const int node : folded) {
      for (const int source : facts[node].sources) facts[node].varies |= facts[source].varies;
    }
    if (writes_matter && std::ranges::any_of(memory_users_, varies)) {
      for (const int node : memory_users_) facts[node].varies = true;
    }
    folded.keep_if([&](int node) { return !varies(node); });
  }
  varying.keep_if(varies);
}

void FoldedGraph::start_history(const Node& node, int index) {
  NodeFacts& known = facts[index];
  float* history = &history_[start_of(index)];
  history[0] = 0;
  known.settled = 0;
  if (node.function == Function::kConstant) {
    std::fill_n(history + 1, pulses_, stored_number(node, 0));
    known.settled = history[1] > 0 ? 1 : 0;
    return;
  }
  Moving& moving = moving_.emplace_back(Moving{&known, history, node.function});
  for (int i = 0; i < kMaxInputs; ++i) {
    moving.numbers[i] = stored_number(node, i);
    moving.sources[i] = known.sources[i] == NodeFacts::kNowhere ? nullptr : &history_[start_of(known.sources[i])];
  }
}

// Says whether anything can still change.
bool FoldedGraph::pulse_moving(int pulse, std::array<float, kMemoryCells>& memory) {
  const auto memory_before = memory;
  bool changing = false;
  for (const Moving& node : moving_) {
    const FunctionInfo& function = *node.facts->function;
    Operands operands;
    for (int i = 0; i < kMaxInputs; ++i) {
      operands[i] = *(node.sources[i] != nullptr ? node.sources[i] + pulse - 1 : &node.numbers[i]);
    }
    const float cell = memory_before[rules::cell_of(operands[0])];
    const float value = node.history[pulse] = node_value(node.function, operands, nullptr, 1, pulse, cell);
    if (function.has(uses::kWrite)) changing |= std::exchange(memory[rules::cell_of(operands[1])], value) != value;
    const bool changed = value != node.history[pulse - 1];
    node.facts->settled = changed ? pulse : node.facts->settled;
    changing |= changed || function.has(uses::kPulse);
  }
  return changing;
}

}  // namespace evopulse::np
