#include "host/np/flatten.hpp"

#include <algorithm>
#include <memory>

#include "host/np/folding.hpp"
#include "kernels/np/rules.hpp"

namespace evopulse::np {
namespace {

// One for each thread, so that flattening allocates nothing.
class Flattener {
 public:
  void run(const Job& job, const Wanted& wanted, FlatProgram& flat, FlatChunk& chunk) {
    nodes_ = job.program->nodes;
    pulses_ = job.pulses;
    graph_.fold(job, wanted);
    order_ops(wanted.prune);
    flat.first_op = static_cast<std::uint32_t>(chunk.ops.size());
    flat.first_number = static_cast<std::uint32_t>(chunk.numbers.size());
    flat.ops = static_cast<std::uint16_t>(ranks_.size());
    flat.uses_memory = graph_.is_read || graph_.writes_matter;
    emit_timed_numbers(flat, chunk.numbers);
    for (const int rank : ranks_) chunk.ops.push_back(op_of(rank, flat, chunk.numbers));
    for (const int node : graph_.folded) {
      if (nodes_[node].function == Function::kOutput) flat.folded_total += graph_.total(node);
      if (!wants_nodes(wanted)) continue;
      const std::int32_t mean = rules::mean_of(graph_.total(node), weight_of_pulses(pulses_));
      chunk.folded.push_back({flat.job, static_cast<std::uint32_t>(node), mean});
    }
  }

 private:
  // An op's place in the order, as one number. Sorting by function as well deals each kind evenly to a GPU's warps,
  // and helps a CPU's branch predictor.
  static int rank_of(int last_pulse, Function function, int node) {
    return ((kMaxPulses - last_pulse) << 16) | (static_cast<int>(function) << 8) | node;
  }
  static int node_in(int rank) { return rank & 0xFF; }
  static int last_pulse_in(int rank) { return kMaxPulses - (rank >> 16); }

  // A node settles one pulse after its inputs. One that is met again on the way lies on a cycle, and may never.
  int settling_pulse(int node) {
    NodeFacts& facts = graph_.facts[node];
    if (facts.settled != NodeFacts::kUnknown) return facts.settled;
    facts.settled = pulses_;
    int inputs = facts.function->has(uses::kPulse) ? pulses_ : 0;
    for (const int source : facts.sources) inputs = std::max(inputs, settling_pulse(source));
    if (facts.function->has(uses::kRead)) inputs = std::max(inputs, memory_settling_pulse());
    return facts.settled = std::min(inputs + 1, pulses_);
  }

  // Until then every WRITE must run, since a settled one may still have to overwrite another.
  int memory_settling_pulse() {
    int pulse = 0;
    for (const int write : graph_.writes) pulse = std::max(pulse, settling_pulse(write));
    return pulse;
  }

  bool stores(int node) const { return graph_.writes_matter && nodes_[node].function == Function::kWrite; }

  void order_ops(bool prune) {
    ranks_.clear();
    for (const int node : graph_.varying) {
      int last_pulse = pulses_;
      if (prune) last_pulse = stores(node) ? memory_settling_pulse() : settling_pulse(node);
      ranks_.push_back(rank_of(last_pulse, nodes_[node].function, node));
    }
    std::ranges::sort(ranks_);
    for (int slot = 0; slot < std::ssize(ranks_); ++slot) graph_.facts[node_in(ranks_[slot])].slot = slot;
  }

  // The folded nodes that feed ops.
  void emit_timed_numbers(FlatProgram& flat, std::vector<float>& numbers) {
    timed_.clear();
    int rows = 1;
    for (const int node : graph_.varying) {
      for (const int source : graph_.facts[node].sources) {
        NodeFacts& facts = graph_.facts[source];
        if (facts.slot != NodeFacts::kUnknown || facts.settled == 0) continue;
        facts.slot = flat.ops + flat.timed++;
        timed_.push_back(source);
        rows = std::max(rows, std::min(facts.settled + 1, pulses_));
      }
    }
    flat.rows = static_cast<std::uint16_t>(rows);
    numbers.resize(numbers.size() + (rows * timed_.size()));
    float* column = numbers.data() + flat.first_number;
    for (const int node : timed_) {
      for (int row = 0; row < rows; ++row) column[row * timed_.size()] = graph_.value_after(row, node);
      ++column;
    }
  }

  // Adds the fixed numbers that it needs.
  Op op_of(int rank, FlatProgram& flat, std::vector<float>& numbers) const {
    const int index = node_in(rank);
    const Node& node = nodes_[index];
    const NodeFacts& facts = graph_.facts[index];
    Op op{.channel = facts.function->reads_signal() ? node.channel : std::uint16_t{0},
          .last_pulse = static_cast<std::uint16_t>(last_pulse_in(rank)),
          .function = static_cast<std::uint8_t>(node.function),
          .node = static_cast<std::uint8_t>(index),
          .output = node.function == Function::kOutput,
          .stores = stores(index)};
    for (int i = 0; i < facts.function->operands; ++i) {
      int slot = graph_.facts[facts.sources[i]].slot;
      if (slot == NodeFacts::kUnknown) {  // a stored number, or a folded node that stays at 0
        slot = flat.ops + flat.timed + flat.fixed++;
        numbers.push_back(facts.sources[i] == NodeFacts::kNowhere ? stored_number(node, i) : 0.0F);
      }
      op.operands[i] = static_cast<std::uint16_t>(slot);
    }
    return op;
  }

  std::span<const Node> nodes_;
  int pulses_ = 0;
  FoldedGraph graph_;
  std::vector<int> ranks_;
  std::vector<int> timed_;
};

}  // namespace

std::uint64_t node_pulses(const Job& job, std::size_t signals) {
  const std::uint64_t constants = std::ranges::count(job.program->nodes, Function::kConstant, &Node::function);
  return (job.program->nodes.size() - constants) * job.pulses * signals;
}

void flatten(const Job& job, std::size_t index, const Scores::Place& place, std::size_t signals, const Wanted& wanted,
             FlatChunk& chunk) {
  static thread_local const auto flattener = std::make_unique<Flattener>();
  FlatProgram& flat = chunk.programs.emplace_back();
  flat.place = place;
  flat.job = static_cast<std::uint32_t>(index);
  flat.set = job.set;
  flat.target = job.target;
  flat.pulses = static_cast<std::uint16_t>(job.pulses);
  flat.outputs = static_cast<std::uint16_t>(std::ranges::count(job.program->nodes, Function::kOutput, &Node::function));
  flattener->run(job, wanted, flat, chunk);

  std::uint64_t executed = 0;
  for (const Op& op : std::span(chunk.ops).subspan(flat.first_op)) executed += op.last_pulse * signals;
  chunk.work.executed += executed;
  chunk.work.skipped += node_pulses(job, signals) - executed;
}

}  // namespace evopulse::np
