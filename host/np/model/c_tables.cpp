#include "host/np/model/c_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "host/np/model/c_text.hpp"
#include "kernels/portable.hpp"

namespace evopulse::np {
namespace {

bool is_timed(const FunctionInfo& function) { return function.has(uses::kPulse) || function.uses_memory(); }

bool is_steady(const Node& node) { return node.inputs == Node().inputs && !is_timed(info(node.function)); }

std::set<int> pulsed_channels(std::span<const Program> programs) {
  std::set<int> channels;
  for (const Program& program : programs) {
    for (const Node& node : program.nodes) {
      if (info(node.function).reads_signal() && !is_steady(node)) channels.insert(node.channel);
    }
  }
  return channels;
}

// C has no empty arrays.
std::string or_zero_row(const std::string& rows) { return rows.empty() ? "  {0}\n" : rows; }

std::string channel_row(const Channel& channel, std::size_t number) {
  std::string row = fmt::format("  /* {:2} */ {{.source = {}", number, channel.source);
  if (channel.difference) row += ", .difference = 1";
  if (channel.dilation != 0) {
    const std::vector<int> weights(channel.weights.begin(), channel.weights.end());
    row += fmt::format(", .dilation = {}, .weights = {{{}}}", channel.dilation, fmt::join(weights, ", "));
  }
  return row + fmt::format(", .offset = {}, .scale = {}}},\n", channel.offset, channel.scale);
}

std::string node_row(const Node& node, std::size_t number, const CPrefix& prefix) {
  const FunctionInfo& function = info(node.function);
  std::vector<std::string> inputs;
  std::vector<std::string> numbers;
  for (int i = 0; i < function.operands; ++i) {
    inputs.push_back(node.inputs[i] == kNoInput ? "0" : fmt::format("{}FROM({})", prefix.macro, node.inputs[i]));
    numbers.push_back(c_float(node.numbers[i]));
  }
  std::string row = fmt::format("  /* {:2} */ {{.function = {}{}", number, prefix.symbol, function.name);
  if (function.reads_signal()) row += fmt::format(", .channel = {}", node.channel);
  if (node.inputs != Node().inputs) row += fmt::format(", .inputs = {{{}}}", fmt::join(inputs, ", "));
  if (node.numbers != Node().numbers) row += fmt::format(", .numbers = {{{}}}", fmt::join(numbers, ", "));
  return row + "},\n";
}

std::string tap_row(const Readout& readout, std::size_t tap, const CPrefix& prefix) {
  const std::int32_t node = readout.taps[tap].node;
  const auto weights = std::span(readout.weights).subspan(tap * readout.biases.size(), readout.biases.size());
  return fmt::format("  {{.node = {}, .shift = {}, .weights = {{{}}}}},\n",
                     node == kResponse ? prefix.macro + "RESPONSE" : std::to_string(node), readout.shifts[tap],
                     fmt::join(weights, ", "));
}

std::string program_heading(const Model& model, std::size_t program) {
  const std::int32_t own = model.notes.empty() ? kAllClasses : model.notes[program].own_class;
  return fmt::format("  /* program {}{} */\n", program,
                     own == kAllClasses ? "" : ", evolved for the class " + c_string(model.classes()[own]));
}

void add_inputs(const Model& model, CFields& fields) {
  std::vector<std::string> labels;
  std::vector<std::string> scalings;
  for (const std::string& label : model.classes()) labels.push_back(c_string(label));
  for (const auto [centre, gain] : model.preparation)
    scalings.push_back(fmt::format("{{{}, {}}}", c_float(centre), c_float(gain)));
  fields["LABELS"] = c_list(labels);
  fields["SCALINGS"] = c_list(scalings);
  for (std::size_t number = 0; number < model.channels.size(); ++number)
    fields["CHANNELS"] += channel_row(model.channels[number], number);
}

void add_functions(const Model& model, const CPrefix& prefix, CFields& fields) {
  std::vector<std::string> names;
  for (const Function used : functions_used(model)) {
    const FunctionInfo& function = info(used);
    std::vector<std::string> traits;
    if (is_timed(function)) traits.push_back(prefix.macro + "TIMED");
    if (function.reads_signal()) traits.push_back(prefix.macro + "READS_SIGNAL");
    if (function.has(uses::kWrite)) traits.push_back(prefix.macro + "STORES");
    if (function.has(uses::kOutput)) traits.push_back(prefix.macro + "RESPONDS");
    if (traits.empty()) traits.emplace_back("0");
    names.push_back(prefix.symbol + std::string(function.name));
    fields["TRAITS"] += fmt::format("  [{}] = {},\n", names.back(), fmt::join(traits, " | "));
  }
  fields["FUNCTIONS"] = c_list(names);
}

void add_programs(const Model& model, const CPrefix& prefix, CFields& fields) {
  const Readout& readout = model.readout;
  std::vector<std::vector<std::size_t>> taps_of(model.programs.size());
  for (std::size_t tap = 0; tap < readout.taps.size(); ++tap) taps_of[readout.taps[tap].program].push_back(tap);
  std::string nodes;
  std::string taps;
  std::vector<std::string> programs;
  for (std::size_t program = 0; program < model.programs.size(); ++program) {
    const std::vector<Node>& own = model.programs[program].nodes;
    bool pulsed = !std::ranges::all_of(own, is_steady);
    if (!own.empty()) nodes += program_heading(model, program);
    for (std::size_t node = 0; node < own.size(); ++node) nodes += node_row(own[node], node, prefix);
    taps += program_heading(model, program);
    for (const std::size_t tap : taps_of[program]) {
      taps += tap_row(readout, tap, prefix);
      pulsed = pulsed || readout.taps[tap].node == kResponse;
    }
    programs.push_back(fmt::format("{{{}, {}, {:d}}}", taps_of[program].size(), own.size(), pulsed));
  }
  std::vector<std::string> biases;
  biases.reserve(readout.biases.size());
  for (const std::int64_t bias : readout.biases) biases.push_back(std::to_string(bias));
  fields["NODES"] = or_zero_row(nodes);
  fields["TAPS"] = or_zero_row(taps);
  fields["PROGRAMS"] = programs.empty() ? or_zero_row("") : c_list(programs);
  fields["BIASES"] = c_list(biases);
}

void add_steady_nodes(const Model& model, CFields& fields) {
  const std::set<int> pulsed = pulsed_channels(model.programs);
  std::vector<std::tuple<bool, int, bool, int, Function, std::size_t>> order;
  std::size_t index = 0;
  for (const Program& program : model.programs) {
    for (const Node& node : program.nodes) {
      const Channel& channel = model.channels[node.channel];
      if (is_steady(node)) {
        order.emplace_back(pulsed.contains(node.channel), channel.source, channel.difference, node.channel,
                           node.function, index);
      }
      ++index;
    }
  }
  std::ranges::sort(order);
  std::vector<std::string> indices;
  indices.reserve(order.size());
  for (const auto& entry : order) indices.push_back(std::to_string(std::get<std::size_t>(entry)));
  fields["STEADY"] = c_list(indices);
  fields["STEADY_COUNT"] = std::to_string(indices.size());
  fields["NODE_INDEX"] = index <= UINT16_MAX ? "uint16_t" : "uint32_t";
}

void add_sizes(const Model& model, std::size_t max_length, CFields& fields) {
  std::size_t nodes = 0;
  std::size_t program_nodes = 1;
  // One program's channels must be held together. Holding more only saves deriving them again.
  constexpr std::size_t kSpareSamples = 4096;
  const std::size_t row = round_up<std::size_t>(max_length, 16);
  std::size_t held = std::max<std::size_t>(std::min(pulsed_channels(model.programs).size(), kSpareSamples / row), 1);
  for (const Program& program : model.programs) {
    nodes += program.nodes.size();
    program_nodes = std::max(program_nodes, program.nodes.size());
    held = std::max(held, pulsed_channels({&program, 1}).size());
  }
  nodes = std::max<std::size_t>(nodes, 1);
  // The members of the scratch, whose size the exported file checks as it compiles.
  const std::size_t words = (2 * model.classes().size()) + 3 + held + (3 * row) + nodes + (3 * program_nodes);
  const std::size_t halves = (model.schema.channels * max_length) + (held * row) + program_nodes;
  for (const auto& [name, size] : std::initializer_list<std::pair<const char*, std::size_t>>{
           {"CLASSES", model.classes().size()},
           {"SOURCES", model.schema.channels},
           {"MIN_LENGTH", std::max<std::size_t>(model.schema.length, 1)},
           {"MAX_LENGTH", max_length},
           {"SCRATCH_BYTES", round_up<std::size_t>((4 * words) + (2 * halves), 8)},
           {"HELD", held},
           {"ROW", row},
           {"NODE_COUNT", nodes},
           {"PROGRAM_NODES", program_nodes},
           {"PROGRAM_COUNT", model.programs.size()},
           {"PULSES", model.pulses}}) {
    fields[name] = std::to_string(size);
  }
}

}  // namespace

std::vector<Function> functions_used(const Model& model) {
  std::set<Function> used{Function::kConstant};
  for (const Program& program : model.programs) {
    for (const Node& node : program.nodes) used.insert(node.function);
  }
  return {used.begin(), used.end()};
}

CFields c_tables(const Model& model, const CPrefix& prefix, std::size_t max_length) {
  CFields fields{{"UNIT", fmt::format("{:.16e}", model.readout.unit)}};
  add_sizes(model, max_length, fields);
  add_inputs(model, fields);
  add_functions(model, prefix, fields);
  add_programs(model, prefix, fields);
  add_steady_nodes(model, fields);
  return fields;
}

}  // namespace evopulse::np
