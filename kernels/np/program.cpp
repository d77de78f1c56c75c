#include <evopulse/np/program.hpp>

#include <fmt/format.h>

#include <utility>

#include <evopulse/error.hpp>

namespace evopulse::np {
namespace {

[[noreturn]] void refuse_node(std::size_t index, const std::string& cause) {
  throw InputError(fmt::format("node {} {}", index, cause));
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

std::bitset<kMaxNodes> live_nodes(const Program& program) {
  const auto table = functions();
  std::bitset<kMaxNodes> live;
  std::array<std::uint8_t, kMaxNodes> waiting;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  const auto reach = [&](std::size_t index) {
    if (!live[index]) waiting[count++] = static_cast<std::uint8_t>(index);
    live[index] = true;
  };
  const auto reach_all = [&](Function function) {
    for (std::size_t index = 0; index < program.nodes.size(); ++index) {
      if (program.nodes[index].function == function) reach(index);
    }
  };
  reach_all(Function::kOutput);
  bool memory_is_read = false;
  while (count > 0) {
    const Node& node = program.nodes[waiting[--count]];
    const FunctionInfo& function = table[static_cast<std::size_t>(node.function)];
    for (int i = 0; i < function.arity; ++i) {
      if (node.inputs[i] != kNoInput) reach(node.inputs[i]);
    }
    if (function.has(uses::kRead) && !std::exchange(memory_is_read, true)) reach_all(Function::kWrite);
  }
  return live;
}

Program pruned(const Program& program) {
  const auto live = live_nodes(program);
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
