// Turns each line of primitives.inc into a type that the backends instantiate. Only kernels/np may include this, so
// that a user's primitives need nothing else rebuilt.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "kernels/np/rules.hpp"

namespace evopulse::np::rules {

// Read from the body's text, so that a definition cannot disagree with itself.
constexpr uint32_t uses_of(std::string_view name, std::string_view body) {
  constexpr std::array<std::pair<std::string_view, uint32_t>, 15> kQuestions{{
      {"pulse_number", uses::kPulse},
      {"memory_cell", uses::kRead},
      {"signal_", uses::kSignal},
      {"point_sample", uses::kPoint},
      {"range_", uses::kRange},
      {"range_sum", uses::kSum},
      {"range_squares", uses::kSquares},
      {"range_moment", uses::kMoment},
      {"range_lowest", uses::kLowest},
      {"range_highest", uses::kHighest},
      {"range_peak", uses::kPeak},
      {"range_above", uses::kAbove},
      {"range_places", uses::kPlaces},
      {"range_crossings", uses::kCrossings},
      {"range_run", uses::kRun},
  }};
  uint32_t flags = (name == "OUTPUT" ? uses::kOutput : 0) | (name == "WRITE" ? uses::kWrite : 0);
  for (const auto& [question, flag] : kQuestions) flags |= body.find(question) != std::string_view::npos ? flag : 0;
  return flags;
}

constexpr bool asks_about_threshold(uint32_t flags) {
  return (flags & (uses::kAbove | uses::kPlaces | uses::kCrossings | uses::kRun) & ~uses::kRange) != 0;
}

// The operands that the questions themselves read.
constexpr int operands_implied(const FunctionInfo& info) {
  if (asks_about_threshold(info.uses)) return 3;
  if (info.has(uses::kRange)) return 2;
  return info.has(uses::kPoint) || info.has(uses::kRead) ? 1 : 0;
}

enum PrimitiveId : int {
#define EVOPULSE_PRIMITIVE(NAME, ...) kId##NAME,
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE
  kPrimitives
};
static_assert(kPrimitives <= 255, "a node's function is one byte");

// `At` is a Reading, or a backend's own type that answers the same questions faster.
template <int Id>
struct Primitive;

#define EVOPULSE_PRIMITIVE(NAME, ARITY, OPERANDS, ...)                                                          \
  template <>                                                                                                   \
  struct Primitive<kId##NAME> {                                                                                 \
    static constexpr FunctionInfo kInfo{#NAME, ARITY, OPERANDS, uses_of(#NAME, #__VA_ARGS__), #__VA_ARGS__};    \
    static constexpr uint32_t kUses = kInfo.uses;                                                               \
    static constexpr int kOperands = OPERANDS;                                                                  \
    static_assert(0 <= kInfo.arity && kInfo.arity <= kOperands && kOperands <= kMaxInputs,                      \
                  #NAME " needs 0 <= arity <= operands <= 4");                                                  \
    static_assert(operands_implied(kInfo) <= kOperands, #NAME " asks a question that needs more operands");     \
    template <class At>                                                                                         \
    static EVOPULSE_HD float body([[maybe_unused]] float a, [[maybe_unused]] float b, [[maybe_unused]] float c, \
                                  [[maybe_unused]] float d, [[maybe_unused]] const At* at) {                    \
      __VA_ARGS__                                                                                               \
    }                                                                                                           \
  };
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE

template <int Id, uint32_t Flags>
inline constexpr bool kAsks = (Primitive<Id>::kUses & Flags) == Flags;

// Operands that the primitive does not declare are 0, whatever a backend passes.
template <int Id, class At>
EVOPULSE_HD float unsaturated(float a, float b, float c, float d, const At& at) {
  constexpr int kUsed = Primitive<Id>::kOperands;
  return Primitive<Id>::body(kUsed > 0 ? a : 0, kUsed > 1 ? b : 0, kUsed > 2 ? c : 0, kUsed > 3 ? d : 0, &at);
}

template <int Id, class At>
EVOPULSE_HD float value_of(float a, float b, float c, float d, const At& at) {
  return saturate(unsaturated<Id>(a, b, c, d, at));
}

// Calls `visitor.template operator()<Id>()` for the primitive with that number.
template <class Visitor>
EVOPULSE_HD void visit_primitive(int id, const Visitor& visitor) {
  switch (id) {
#define EVOPULSE_PRIMITIVE(NAME, ...)         \
  case kId##NAME:                             \
    visitor.template operator()<kId##NAME>(); \
    return;
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE
    default:
      __builtin_unreachable();
  }
}

}  // namespace evopulse::np::rules
