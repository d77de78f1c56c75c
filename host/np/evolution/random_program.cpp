#include <algorithm>

#include <evopulse/np/operators.hpp>

namespace evopulse::np {

DrawNode uniform_nodes(std::span<const Function> functions, std::size_t channels) {
  constexpr double kConstantShare = 0.2;
  std::vector<Function> others(functions.begin(), functions.end());
  const bool has_constants = std::erase(others, Function::kConstant) > 0;
  const double constant_share = others.empty() ? 1 : kConstantShare * static_cast<double>(has_constants);
  return [others, constant_share, channels](Random& random) {
    Node node;
    if (!random.chance(constant_share)) node.function = others[random.below(others.size())];
    const FunctionInfo& function = info(node.function);
    std::fill_n(node.inputs.begin(), function.arity, kWantsArc);
    for (int operand = function.arity; operand < function.operands; ++operand) {
      node.numbers[operand] = static_cast<float>(random.below(static_cast<std::size_t>(kMaxValue) + 1));
    }
    if (channels > 1 && function.reads_signal()) node.channel = static_cast<std::uint16_t>(random.below(channels));
    return node;
  };
}

void randomise(Program& child, const Breeding& breeding, Random& random) {
  const std::size_t most = std::min(breeding.most_initial_nodes, breeding.max_nodes);
  const std::size_t fewest = std::min<std::size_t>(breeding.fewest_initial_nodes, most);
  const std::size_t size = fewest + random.below(most - fewest + 1);
  const std::size_t outputs = std::min<std::size_t>(breeding.outputs, (size + 2) / 3);
  constexpr Node kOutputNode{.function = Function::kOutput, .inputs = {kWantsArc, kNoInput, kNoInput, kNoInput}};
  child.nodes.resize(size);
  for (std::size_t index = 0; index < size; ++index) {
    Node& node = child.nodes[index] = index < outputs ? kOutputNode : breeding.draw_node(random);
    for (std::int16_t& input : node.inputs) {
      if (input == kWantsArc) input = static_cast<std::int16_t>(random.below(size));
    }
  }
}

}  // namespace evopulse::np
