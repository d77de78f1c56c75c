// Compiles the rules and the primitives for the host and the device.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include <evopulse/np/program.hpp>

#include "kernels/portable.hpp"

namespace evopulse::np::rules {

using std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint64_t;

// The build forbids fused multiply-adds. Exported C has its own, which holds under any flags.
EVOPULSE_HD float times(float x, float y) { return x * y; }

#define RULE EVOPULSE_HD
#define EVOPULSE_RULE(...) __VA_ARGS__
#include "kernels/np/rules.inc"  // NOLINT(modernize-use-using): it is C
#undef EVOPULSE_RULE
#undef RULE

}  // namespace evopulse::np::rules
