// Fills export.c.in with a model's tables, and with the source text of the rules and primitives that it needs.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <ranges>
#include <set>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/random.hpp>

#include "host/np/model/c_tables.hpp"
#include "host/np/model/c_text.hpp"
#include "host/np/model/tap_reader.hpp"

namespace evopulse::np {
namespace {

constexpr std::string_view kCTemplate =
#include "embedded/export.c.in"
    ;
constexpr std::string_view kPreparationText =
#include "embedded/preparation.inc"
    ;

// Only a volatile product is kept apart from a sum by every compiler, under any flags.
constexpr std::string_view kTimesRule =
    "RULE float times(float x, float y) { volatile float product = x * y; return product; }";

constexpr std::size_t kLongestTestSignal = 256;

using Names = std::set<std::string, std::less<>>;

// What code calls, and the words with a capital, which include its types and macros.
bool is_shared_name(std::string_view word, std::string_view rest) {
  return rest.starts_with('(') || std::isupper(word[0]) != 0;
}

void add_names(std::string_view code, Names& names) {
  replace_identifiers(code, [&](std::string_view word, std::string_view rest) {
    if (is_shared_name(word, rest)) names.emplace(word);
    return std::string();
  });
}

// The name of the function or structure that `code` starts with.
std::string declared_name(std::string_view code) {
  code = code.substr(0, std::min(code.find('('), code.find(" {")));
  return std::string(code.substr(code.rfind(' ') + 1));
}

std::string primitive_cases(const Model& model) {
  std::string text;
  for (const Function function : functions_used(model)) {
    text += fmt::format("    case model_{}: {{\n{}    }}\n", info(function).name, c_lines(info(function).source, 3));
  }
  return text;
}

// The rules that `code` needs, as compilers warn of any others. A rule uses only those before it.
std::string rules_for(std::string_view code) {
  std::vector<std::string_view> rules{kTimesRule};
  rules.insert(rules.end(), c_rules().begin(), c_rules().end());
  Names needed;
  add_names(code, needed);
  std::string text(kPreparationText);
  for (const std::string_view rule : std::views::reverse(rules)) {
    if (!needed.contains(declared_name(rule))) continue;
    add_names(rule, needed);
    text.insert(0, c_lines(rule) + '\n');
  }
  return text;
}

// Every name at file scope gets the prefix, so that the file can be included in any firmware, beside other models.
std::string with_prefix(std::string_view code, const CPrefix& prefix, std::string_view rules) {
  Names declared{"Reading"};
  for (std::size_t at = rules.find("RULE "); at != std::string_view::npos; at = rules.find("RULE ", at + 1)) {
    declared.insert(declared_name(rules.substr(at)));
  }
  return replace_identifiers(code, [&](std::string_view word, std::string_view rest) {
    const std::string tail(word.substr(word.find('_') + 1));
    if (word.starts_with("model_")) return prefix.symbol + tail;
    if (word.starts_with("MODEL_") || word == "RULE") return prefix.macro + tail;
    return (is_shared_name(word, rest) && declared.contains(word) ? prefix.symbol : "") + std::string(word);
  });
}

// A random walk through the range of the training samples. No training signal is given away.
Dataset test_signal(const Model& model, std::size_t length) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  Random random(RandomKey{1});
  std::vector<float> samples;
  for (const auto [centre, gain] : model.preparation) {
    int level = 0;
    for (std::size_t position = 0; position < length; ++position) {
      level = (level * 7 / 8) + static_cast<int>(random.below(49)) - 24;
      samples.push_back(static_cast<float>(std::clamp(centre + (level / double{gain}), -kLargest, kLargest)));
    }
  }
  Dataset data{.channels = model.preparation.size()};
  add_signal(data, samples);
  return data;
}

void add_self_test(const Model& model, std::size_t max_length, CFields& fields) {
  const Backend backend({.kind = BackendKind::cpu, .threads = 1});
  const Dataset test =
      test_signal(model, model.schema.length != 0 ? max_length : std::min(max_length, kLongestTestSignal));
  TapReader reader(backend, model, model.readout.taps);
  std::vector<std::string> samples;
  std::vector<std::string> scores;
  std::ranges::transform(test.samples, std::back_inserter(samples), c_float);
  for (const std::int64_t score : reader.weigh(prepare(backend, model.preparation, test), model.readout)) {
    scores.push_back(std::to_string(score));
  }
  fields["TEST_LENGTH"] = std::to_string(test.lengths[0]);
  fields["TEST_SIGNAL"] = c_list(samples);
  fields["TEST_SCORES"] = c_list(scores);
}

// In one pass, so that a label that looks like a field stays a label.
std::string filled(std::string_view text, const CFields& fields) {
  std::string result;
  for (std::size_t open = text.find('@'); open != std::string_view::npos; open = text.find('@')) {
    const std::size_t close = text.find('@', open + 1);
    result += text.substr(0, open);
    result += fields.at(std::string(text.substr(open + 1, close - open - 1)));
    text.remove_prefix(close + 1);
  }
  return result += text;
}

CPrefix checked_prefix(const std::string& prefix) {
  if (!is_c_identifier(prefix) || prefix[0] == '_') {
    throw InputError(fmt::format("the prefix must be a letter and then letters, digits or '_', not '{}'", prefix));
  }
  CPrefix checked{.symbol = prefix.ends_with('_') ? prefix : prefix + '_'};
  for (const char letter : checked.symbol) checked.macro += static_cast<char>(std::toupper(letter));
  return checked;
}

std::size_t checked_max_length(const Schema& schema, std::size_t asked) {
  if (asked > kMaxLength)
    throw InputError(fmt::format("the longest signal may have at most {} samples, not {}", kMaxLength, asked));
  if (schema.length == 0 && asked == 0 && schema.longest == 0)
    throw InputError("the model does not say how long signals are: give a maximum length");
  if (schema.length == 0) return asked != 0 ? asked : std::min(2 * schema.longest, kMaxLength);
  if (asked != 0 && asked != schema.length) {
    throw InputError(fmt::format("the model takes signals of {} samples only, not of up to {}", schema.length, asked));
  }
  return schema.length;
}

}  // namespace

std::string export_c(const Model& model, const ExportOptions& options) {
  const CPrefix prefix = checked_prefix(options.prefix);
  const std::size_t max_length = checked_max_length(model.schema, options.max_length);
  Model live = pruned(model);
  live.channels = keep_used_channels(live.programs, channels_of(live));

  CFields fields = c_tables(live, prefix, max_length);
  add_self_test(live, max_length, fields);
  const std::string primitives = primitive_cases(live);
  const std::string rules = rules_for(std::string(kCTemplate) + primitives);
  fields["RULES"] = with_prefix(rules, prefix, rules);
  fields["PRIMITIVES"] = with_prefix(primitives, prefix, rules);
  fields["VERSION"] = version();
  fields["SUMMARY"] = fmt::format("{} classes, {} programs, {} nodes", live.classes().size(), live.programs.size(),
                                  count_live_nodes(live));
  return filled(with_prefix(kCTemplate, prefix, rules), fields);
}

}  // namespace evopulse::np
