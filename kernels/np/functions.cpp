#include "kernels/np/functions.hpp"

#include <algorithm>

#include "kernels/np/primitives.hpp"

namespace evopulse::np {
namespace {

constexpr std::array kFunctions{
#define EVOPULSE_PRIMITIVE(NAME, ...) rules::Primitive<rules::kId##NAME>::kInfo,
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE
};

constexpr std::array kRuleTexts{
#define EVOPULSE_RULE(...) std::string_view(#__VA_ARGS__),
#include "kernels/np/rules.inc"
#undef EVOPULSE_RULE
};

static_assert(rules::kIdOUTPUT == static_cast<int>(Function::kOutput) &&
                  rules::kIdCENTROID == static_cast<int>(Function::kCentroid),
              "primitives.inc and np::Function must list the same functions");

char plain_letter(char letter) {
  if (letter == '-') return '_';
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

}  // namespace

std::span<const FunctionInfo> functions() { return kFunctions; }

std::span<const std::string_view> c_rules() { return kRuleTexts; }

std::optional<Function> find_function(std::string_view name) {
  for (std::size_t id = 0; id < kFunctions.size(); ++id) {
    if (std::ranges::equal(name, kFunctions[id].name, {}, plain_letter, plain_letter)) return static_cast<Function>(id);
  }
  return std::nullopt;
}

float node_value(Function function, const Operands& operands, const std::uint16_t* samples, int length, int pulse,
                 float cell) {
  float value = 0;
  rules::visit_primitive(static_cast<int>(function), [&]<int Id>() {
    const auto [a, b, c, d] = operands;
    value =
        rules::value_of<Id>(a, b, c, d, rules::reading_of(samples, length, a, b, c, static_cast<float>(pulse), cell));
  });
  return value;
}

}  // namespace evopulse::np
