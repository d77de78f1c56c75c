#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <evopulse/np/program.hpp>
#include <evopulse/np/signals.hpp>

namespace evopulse::np {

using Operands = std::array<float, kMaxInputs>;

// Adding 0 turns -0 into 0, so that no backend ever meets a sign.
inline float stored_number(const Node& node, int index) { return node.numbers[index] + 0.0F; }

// One node on one pulse, saturated. `samples` may be null if the function does not read the signal, and `cell` is the
// content of the memory cell that the first operand names.
float node_value(Function function, const Operands& operands, const std::uint16_t* samples, int length, int pulse,
                 float cell);

// Each node's operands on the last pulse, by the reference: for pictures of what a program reads.
std::vector<Operands> last_operands(const Program& program, const Signals& signals, std::size_t signal, int pulses);

}  // namespace evopulse::np
