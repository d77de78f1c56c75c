#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace evopulse {

// A setting or a result. `std::monostate` means that there is none.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

// As a user would type it; a number reads back exactly.
std::string to_text(const Value& value);
std::optional<double> to_number(const Value& value);

struct NamedValue {
  std::string name;
  Value value;

  bool operator==(const NamedValue&) const = default;
};
using NamedValues = std::vector<NamedValue>;

// `std::monostate` if no value has that name.
const Value& value_of(const NamedValues& values, std::string_view name);

enum class ValueKind : std::uint8_t { flag, whole, real, text };

// What the command line, Python and the stored formats know of one setting.
struct OptionInfo {
  std::string_view name;  // in snake_case; the command line spells it with dashes
  std::string_view help;
  double low = 0;  // a number's range, both ends included
  double high = 0;
  std::vector<std::string_view> choices{};  // a text's values; any, if empty
  bool is_list = false;                     // a text whose commas separate its items, and so make no sweep
  ValueKind kind = ValueKind::text;
  bool is_optional = false;

  // `value`, which may be typed text, as this option's kind. Throws InputError unless the option allows it.
  Value accept(const Value& value) const;
};

template <class Settings>
struct Option {
  OptionInfo info;
  std::function<Value(const Settings&)> get;
  std::function<void(Settings&, const Value&)> set;  // takes an accepted value
};

namespace detail {

template <class Field>
struct Required : std::type_identity<Field> {};
template <class Field>
struct Required<std::optional<Field>> : std::type_identity<Field> {};

template <class Field>
using Stored = std::conditional_t<std::is_integral_v<Field> && !std::is_same_v<Field, bool>, std::int64_t, Field>;

[[noreturn]] void throw_unknown_setting(std::string_view name);
void require_sweep_size(double runs);

}  // namespace detail

// The option for a member that is a bool, an integer, a double or a string, or an optional one of those.
template <class Settings, class Field>
Option<Settings> option(Field Settings::* member, OptionInfo info) {
  using Plain = typename detail::Required<Field>::type;
  using Stored = detail::Stored<Plain>;
  info.is_optional = !std::is_same_v<Field, Plain>;
  info.kind = static_cast<ValueKind>(Value(Stored{}).index() - 1);
  const auto get = [member](const Settings& settings) {
    const std::optional<Plain> field = settings.*member;
    return field ? Value(static_cast<Stored>(*field)) : Value();
  };
  const auto set = [member](Settings& settings, const Value& value) {
    const Stored* given = std::get_if<Stored>(&value);
    settings.*member = given ? Field(static_cast<Plain>(*given)) : Field();
  };
  return {std::move(info), get, set};
}

// The functions below serve any settings struct that has `static std::span<const Option<Settings>> options()`.

template <class Settings>
void assign(Settings& settings, std::string_view name, const Value& value) {
  for (const auto& option : Settings::options()) {
    if (option.info.name == name) return option.set(settings, option.info.accept(value));
  }
  detail::throw_unknown_setting(name);
}

// Every setting by name. Throws InputError if one is out of range.
template <class Settings>
NamedValues checked_values(const Settings& settings) {
  NamedValues values;
  for (const auto& option : Settings::options()) {
    values.push_back({std::string(option.info.name), option.info.accept(option.get(settings))});
  }
  return values;
}

// The values that one setting takes in a sweep.
struct Axis {
  std::string name;
  std::vector<Value> values;
};

// The points of a sweep: `base` with every combination of the axes' values. The last axis varies fastest.
template <class Settings>
std::vector<Settings> grid(const Settings& base, const std::vector<Axis>& axes) {
  std::vector<Settings> points{base};
  for (const Axis& axis : axes) {
    detail::require_sweep_size(static_cast<double>(points.size()) * static_cast<double>(axis.values.size()));
    std::vector<Settings> finer;
    for (const Settings& point : points) {
      for (const Value& value : axis.values) assign(finer.emplace_back(point), axis.name, value);
    }
    points = std::move(finer);
  }
  return points;
}

// A user's own operator. The name stands for it in sweeps, reports and stored runs.
template <class Signature>
struct Operator {
  std::string name;
  std::function<Signature> apply;

  explicit operator bool() const { return static_cast<bool>(apply); }
};

}  // namespace evopulse
