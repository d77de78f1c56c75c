#pragma once

#include <array>
#include <cstdint>

#include <evopulse/np/program.hpp>

namespace evopulse::np {

using Operands = std::array<float, kMaxInputs>;

// One node on one pulse, saturated. `samples` may be null if the function does not read the signal, and `cell` is the
// content of the memory cell that the first operand names.
float node_value(Function function, const Operands& operands, const std::uint16_t* samples, int length, int pulse,
                 float cell);

}  // namespace evopulse::np
