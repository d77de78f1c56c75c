#include <evopulse/np/program.hpp>

#include <fmt/format.h>

#include <utility>

#include <evopulse/error.hpp>

namespace evopulse::np {
namespace {

[[noreturn]] void refuse_node(std::size_t index, const std::string& cause) {
  throw InputError(fmt::format("node {} {}", index, cause));
}

template <class IsRoot>
NodeSet reach_back(const Program& program, const IsRoot& is_root) {
  const auto table = functions();
  NodeSet live;
  std::array<std::uint8_t, kMaxNodes> waiting;
  std::size_t count = 0;
  const auto reach = [&](std::size_t index) {
    if (!live[index]) waiting[count++] = static_cast<std::uint8_t>(index);
    live[index] = true;
  };
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    if (is_root(index)) reach(index);
  }
  bool memory_is_read = false;
  while (count > 0) {
    const Node& node = program.nodes[waiting[--count]];
    const FunctionInfo& function = table[static_cast<std::size_t>(node.function)];
    for (int i = 0; i < function.arity; ++i) {
      if (node.inputs[i] != kNoInput) reach(node.inputs[i]);
    }
    if (!function.has(uses::kRead) || std::exchange(memory_is_read, true)) continue;
    for (std::size_t index = 0; index < program.nodes.size(); ++index) {
      if (program.nodes[index].function == Function::kWrite) reach(index);
    }
  }
  return live;
}

}  // namespace

void validate(const Program& program, std::size_t channels) {
  const auto table = functions();
  const auto size = std::ssize(program.nodes);
  if (size > kMaxNodes) throw InputError(fmt::format("a program may have {} nodes, not {}", kMaxNodes, size));
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    const Node& node = program.nodes[index];
    const auto function = static_cast<std::size_t>(node.function);
    if (function >= table.size()) refuse_node(index, fmt::format("has the unknown function {}", function));
    if (node.channel >= channels && table[function].reads_signal()) {
      refuse_node(index, fmt::format("reads channel {}, but the signals have {}", node.channel, channels));
    }
    for (int i = 0; i < kMaxInputs; ++i) {
      if (node.inputs[i] < kNoInput || node.inputs[i] >= size) {
        refuse_node(index, fmt::format("has an arc from node {}, but the last node is {}", node.inputs[i], size - 1));
      }
      const bool in_range = node.numbers[i] >= 0 && node.numbers[i] <= kMaxValue;  // false for NaN
      if (!in_range) refuse_node(index, fmt::format("stores {}, which is not from 0 to 256", node.numbers[i]));
    }
  }
}

NodeSet live_nodes(const Program& program) {
  return reach_back(program, [&](std::size_t index) { return program.nodes[index].function == Function::kOutput; });
}

NodeSet live_nodes(const Program& program, const NodeSet& roots) {
  return reach_back(program, [&](std::size_t index) { return roots[index]; });
}

Program pruned(const Program& program) { return pruned(program, live_nodes(program)); }

Program pruned(const Program& program, const NodeSet& live) {
  std::array<std::int16_t, kMaxNodes> new_index{};
  std::int16_t count = 0;
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    if (live[index]) new_index[index] = count++;
  }
  Program result;
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    if (!live[index]) continue;
    const Node& node = program.nodes[index];
    const FunctionInfo& function = info(node.function);
    Node& kept = result.nodes.emplace_back(Node{.function = node.function});
    if (function.reads_signal()) kept.channel = node.channel;
    for (int i = 0; i < function.operands; ++i) {
      if (i < function.arity && node.inputs[i] != kNoInput) {
        kept.inputs[i] = new_index[node.inputs[i]];
      } else {
        kept.numbers[i] = node.numbers[i];
      }
    }
  }
  return result;
}

}  // namespace evopulse::np
