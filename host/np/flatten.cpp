#include "host/np/flatten.hpp"

#include <algorithm>

#include "kernels/np/functions.hpp"
#include "kernels/np/rules.hpp"

namespace evopulse::np {
namespace {

// Node indices, in fixed storage.
class NodeList {
 public:
  void clear() { size_ = 0; }
  void add(int node) { nodes_[size_++] = static_cast<std::uint8_t>(node); }
  int size() const { return size_; }
  const std::uint8_t* begin() const { return nodes_.data(); }
  const std::uint8_t* end() const { return nodes_.data() + size_; }

 private:
  std::array<std::uint8_t, kMaxNodes> nodes_{};
  int size_ = 0;
};

// One for each thread, so that flattening allocates nothing.
class Flattener {
 public:
  void run(const Job& job, const Wanted& wanted, FlatProgram& flat, FlatChunk& chunk) {
    nodes_ = job.program->nodes;
    pulses_ = job.pulses;
    keep_nodes(*job.program, wanted);
    find_varying(wanted.prune);
    fold();
    order_ops(wanted.prune);
    emit(flat, chunk);
    for (const int node : folded_) {
      if (nodes_[node].function == Function::kOutput) flat.folded_total += folded_total(node);
      if (!wants_nodes(wanted)) continue;
      const std::int32_t mean = rules::mean_of(folded_total(node), weight_of_pulses(pulses_));
      chunk.folded.push_back({flat.job, static_cast<std::uint32_t>(node), mean});
    }
  }

 private:
  static constexpr int kUnknown = -1;
  static constexpr int kNowhere = kMaxNodes;  // stands for a missing arc: it never varies, and has always settled

  struct Facts {
    const FunctionInfo* function;
    std::array<std::uint16_t, kMaxInputs> sources;
    bool varies;  // from signal to signal
    int settled;  // the pulse from which its value stays the same
    int slot;
  };

  void keep_nodes(const Program& program, const Wanted& wanted) {
    const auto live = wanted.prune && !wants_nodes(wanted) ? live_nodes(program) : NodeSet().set();
    kept_.clear();
    writes_.clear();
    reads_.clear();
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (!live[node]) continue;
      const FunctionInfo& function = table_[static_cast<std::size_t>(nodes_[node].function)];
      facts_[node] = {&function, {}, function.reads_signal(), kUnknown, kUnknown};
      for (int i = 0; i < kMaxInputs; ++i) {
        const int input = nodes_[node].inputs[i];
        facts_[node].sources[i] = i < function.arity && input != kNoInput ? input : kNowhere;
      }
      kept_.add(node);
      if (function.has(uses::kWrite)) writes_.add(node);
      if (function.has(uses::kRead)) reads_.add(node);
    }
    writes_matter_ = writes_.size() > 0 && (reads_.size() > 0 || !wanted.prune);
  }

  void find_varying(bool prune) {
    bool memory_varies = false;  // if so, every READ and WRITE runs on the backend
    for (bool changed = true; changed;) {
      changed = false;
      for (const int node : kept_) {
        Facts& facts = facts_[node];
        const bool shares_memory = writes_matter_ && facts.function->uses_memory();
        bool varies = facts.varies || (shares_memory && memory_varies);
        varies |= !prune && nodes_[node].function != Function::kConstant;
        for (const int source : facts.sources) varies |= facts_[source].varies;
        changed |= varies != facts.varies || (shares_memory && varies != memory_varies);
        memory_varies |= shares_memory && varies;
        facts.varies = varies;
      }
    }
  }

  float& history(int pulse, int node) { return history_[(pulse * nodes_.size()) + node]; }

  // Pulses the nodes that do not vary, until they all stand still.
  void fold() {
    folded_.clear();
    NodeList& moving = scratch_;
    moving.clear();
    history_.resize(std::max(history_.size(), (pulses_ + 1) * nodes_.size()));
    for (const int node : kept_) {
      Facts& facts = facts_[node];
      if (facts.varies) continue;
      folded_.add(node);
      facts.settled = 0;
      history(0, node) = 0;
      if (nodes_[node].function != Function::kConstant) {
        moving.add(node);
      } else if (nodes_[node].numbers[0] > 0) {
        history(++facts.settled, node) = nodes_[node].numbers[0];
      }
    }
    std::array<float, kMemoryCells> memory{};
    for (int pulse = 1; pulse <= pulses_; ++pulse) {
      if (!fold_pulse(moving, pulse, memory) && pulse > 1) break;
    }
  }

  // Says whether anything can still change.
  bool fold_pulse(const NodeList& moving, int pulse, std::array<float, kMemoryCells>& memory) {
    const auto memory_before = memory;
    bool changing = false;
    for (const int node : moving) {
      Facts& facts = facts_[node];
      Operands operands{};
      for (int i = 0; i < facts.function->operands; ++i) {
        operands[i] =
            facts.sources[i] == kNowhere ? stored_number(nodes_[node], i) : folded_value(facts.sources[i], pulse - 1);
      }
      const float value =
          node_value(nodes_[node].function, operands, nullptr, 1, pulse, memory_before[rules::cell_of(operands[0])]);
      if (facts.function->has(uses::kWrite)) memory[rules::cell_of(operands[1])] = value;
      history(pulse, node) = value;
      if (value != history(pulse - 1, node)) facts.settled = pulse;
      changing |= facts.settled == pulse || facts.function->has(uses::kPulse);
    }
    return changing || memory != memory_before;
  }

  float folded_value(int node, int pulse) { return history(std::min(pulse, facts_[node].settled), node); }

  std::uint32_t folded_total(int node) {
    const int last = facts_[node].settled;
    std::uint32_t total = 0;
    for (int pulse = 1; pulse <= last; ++pulse) {
      total += pulse_weight(pulse, last, pulses_) * rules::to_256ths(history(pulse, node));
    }
    return total;
  }

  // A node settles one pulse after its inputs. One that is met again on the way lies on a cycle, and may never.
  int settling_pulse(int node) {
    Facts& facts = facts_[node];
    if (facts.settled != kUnknown) return facts.settled;
    facts.settled = pulses_;
    int inputs = facts.function->has(uses::kPulse) ? pulses_ : 0;
    for (const int source : facts.sources) inputs = std::max(inputs, settling_pulse(source));
    if (facts.function->has(uses::kRead)) inputs = std::max(inputs, memory_settling_pulse());
    return facts.settled = std::min(inputs + 1, pulses_);
  }

  int memory_settling_pulse() {
    int pulse = 0;
    for (const int write : writes_) pulse = std::max(pulse, settling_pulse(write));
    return pulse;
  }

  bool stores(int node) const { return writes_matter_ && facts_[node].function->has(uses::kWrite); }

  // Sorting by function as well deals each kind evenly to a GPU's warps, and helps a CPU's branch predictor.
  void order_ops(bool prune) {
    op_count_ = 0;
    for (const int node : kept_) {
      if (!facts_[node].varies) continue;
      int last = pulses_;
      if (prune) last = stores(node) ? memory_settling_pulse() : settling_pulse(node);
      keys_[op_count_++] = ((kMaxPulses - last) << 16) | (static_cast<int>(nodes_[node].function) << 8) | node;
    }
    std::sort(keys_.begin(), keys_.begin() + op_count_);
    for (int slot = 0; slot < op_count_; ++slot) facts_[keys_[slot] & 0xFF].slot = slot;
  }

  void emit(FlatProgram& flat, FlatChunk& chunk) {
    flat.first_op = static_cast<std::uint32_t>(chunk.ops.size());
    flat.first_number = static_cast<std::uint32_t>(chunk.numbers.size());
    flat.ops = static_cast<std::uint16_t>(op_count_);
    flat.uses_memory = reads_.size() > 0 || writes_matter_;
    emit_timed_numbers(flat, chunk.numbers);
    for (const int key : std::span(keys_).first(op_count_)) {
      const int node = key & 0xFF;
      const Facts& facts = facts_[node];
      Op op{.channel = facts.function->reads_signal() ? nodes_[node].channel : std::uint16_t{0},
            .last_pulse = static_cast<std::uint16_t>(kMaxPulses - (key >> 16)),
            .function = static_cast<std::uint8_t>(nodes_[node].function),
            .node = static_cast<std::uint8_t>(node),
            .output = facts.function->has(uses::kOutput),
            .stores = stores(node)};
      for (int i = 0; i < facts.function->operands; ++i) {
        const int source = facts.sources[i];
        int slot = facts_[source].slot;
        if (slot == kUnknown) {  // a stored number, or a folded node that stays at 0
          slot = flat.ops + flat.timed + flat.fixed++;
          chunk.numbers.push_back(source == kNowhere ? stored_number(nodes_[node], i) : 0.0F);
        }
        op.operands[i] = static_cast<std::uint16_t>(slot);
      }
      chunk.ops.push_back(op);
    }
  }

  // The folded nodes that feed ops.
  void emit_timed_numbers(FlatProgram& flat, std::vector<float>& numbers) {
    NodeList& timed = scratch_;
    timed.clear();
    int rows = 1;
    for (const int key : std::span(keys_).first(op_count_)) {
      for (const int source : facts_[key & 0xFF].sources) {
        Facts& facts = facts_[source];
        if (facts.slot != kUnknown || facts.settled == 0) continue;
        facts.slot = op_count_ + timed.size();
        timed.add(source);
        rows = std::max(rows, std::min(facts.settled + 1, pulses_));
      }
    }
    flat.timed = static_cast<std::uint16_t>(timed.size());
    flat.rows = static_cast<std::uint16_t>(rows);
    for (int row = 0; row < rows; ++row) {
      for (const int node : timed) numbers.push_back(folded_value(node, row));
    }
  }

  static std::array<Facts, kMaxNodes + 1> initial_facts() {
    std::array<Facts, kMaxNodes + 1> facts{};
    facts[kNowhere].slot = kUnknown;
    return facts;
  }

  std::span<const FunctionInfo> table_ = functions();
  std::span<const Node> nodes_;
  int pulses_ = 0;
  std::array<Facts, kMaxNodes + 1> facts_ = initial_facts();
  NodeList kept_, reads_, writes_, folded_, scratch_;
  bool writes_matter_ = false;
  std::vector<float> history_;  // [pulse][node], for the folded nodes up to the pulse at which they settle
  std::array<int, kMaxNodes> keys_{};
  int op_count_ = 0;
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
