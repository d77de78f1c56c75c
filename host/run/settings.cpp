#include <evopulse/settings.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

std::optional<double> typed_number(const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return to_number(value);
  double number = 0;
  const char* end = text->data() + text->size();
  const auto parsed = std::from_chars(text->data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

std::string allowed_by(const OptionInfo& option) {
  switch (option.kind) {
    case ValueKind::flag:
      return "on or off";
    case ValueKind::whole:
      return fmt::format("a whole number from {:.0f} to {:.0f}", option.low, option.high);
    case ValueKind::real:
      return fmt::format("a number from {} to {}", option.low, option.high);
    case ValueKind::text:
      break;
  }
  return option.choices.empty() ? "text" : fmt::format("one of {}", fmt::join(option.choices, ", "));
}

}  // namespace

std::string to_text(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "on" : "off";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return {};
}

std::optional<double> to_number(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

const Value& value_of(const NamedValues& values, std::string_view name) {
  static const Value none;
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  return found == values.end() ? none : found->value;
}

Value OptionInfo::accept(const Value& value) const {
  if (is_optional && std::holds_alternative<std::monostate>(value)) return value;
  const std::string text = to_text(value);
  if (kind == ValueKind::flag) {
    if (text == "on" || text == "true") return true;
    if (text == "off" || text == "false") return false;
  } else if (kind == ValueKind::text) {
    const bool is_choice = choices.empty() || is_list || std::ranges::count(choices, text) > 0;
    if (is_choice && std::holds_alternative<std::string>(value)) return value;
  } else if (const auto number = typed_number(value); number && *number >= low && *number <= high) {
    if (kind == ValueKind::real) return *number;
    if (*number == std::floor(*number)) return static_cast<std::int64_t>(*number);
  }
  throw InputError(fmt::format("{} must be {}, not '{}'", name, allowed_by(*this), text));
}

void detail::throw_unknown_setting(std::string_view name) {
  throw InputError(fmt::format("there is no setting named '{}'", name));
}

void detail::require_sweep_size(double runs) {
  constexpr double kMostRuns = 1e6;
  if (runs < 1 || runs > kMostRuns) {
    throw InputError(fmt::format("a sweep holds from 1 to {:.0f} populations, not {:.0f}", kMostRuns, runs));
  }
}

}  // namespace evopulse
