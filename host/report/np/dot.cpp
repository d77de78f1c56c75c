#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <map>
#include <tuple>

#include <evopulse/report.hpp>

#include "host/report/np/graphs.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

// Graphviz reads backslashes and entities inside a label.
std::string dot_escaped(std::string_view text) {
  return replaced(replaced(replaced(shown(text), '\\', "\\\\"), '"', "\\\""), '&', "&amp;");
}

bool has_arc(const np::Node& node, int operand) {
  return operand < np::info(node.function).arity && node.inputs[operand] != np::kNoInput;
}

std::string operands_text(const np::Node& node) {
  std::string text;
  for (int operand = 0; operand < np::info(node.function).operands; ++operand) {
    text += operand == 0 ? "(" : ", ";
    text += has_arc(node, operand) ? fmt::format("#{}", node.inputs[operand])
                                   : fmt::format("{:.3g}", node.numbers[operand]);
  }
  return text.empty() ? text : text + ')';
}

// Empty where a node can only be reading the signal itself.
std::string channel_text(const ProgramView& view, std::size_t number) {
  if (number >= view.channels.size()) return view.sources > 1 || number > 0 ? fmt::format("channel {}", number) : "";
  const np::Channel& channel = view.channels[number];
  std::string text = view.sources > 1 ? fmt::format("channel {}", channel.source) : "signal";
  if (channel.difference) text = "diff " + text;
  return channel.dilation > 0 ? fmt::format("filter {} of {}", number, text) : text;
}

std::string node_statement(const ProgramView& view, std::string_view prefix, int index) {
  const np::Node& node = view.program->nodes[index];
  const np::FunctionInfo& function = np::info(node.function);
  std::string label = fmt::format("#{} {}{}", index, function.name, operands_text(node));
  const std::string channel = function.reads_signal() ? channel_text(view, node.channel) : "";
  if (!channel.empty()) label += "\\n" + channel;
  std::string look;
  if (index < std::ssize(view.credit)) {
    const float credit = view.credit[index];
    label += fmt::format("\\ncredit {:.2f}", credit);
    look = fmt::format(R"(, fillcolor="{}"{})", credit_colour(credit), credit > 0.7 ? ", fontcolor=white" : "");
  }
  if (function.reads_signal()) look += channel.empty() ? ", style=filled" : ", style=filled, width=2.3";
  if (function.has(np::uses::kOutput) || std::ranges::count(view.tapped, index) != 0) {
    look += R"(, color="#e69f00", penwidth=2.5)";
  }
  return fmt::format("  {}n{} [label=\"{}\"{}];\n", prefix, index, label, look);
}

// Past this, Graphviz's usual care takes seconds, and the picture is no clearer for it.
bool is_tangled(const ProgramView& view) { return count_arcs(*view.program) > 80; }

std::string program_statements(const ProgramView& view, std::string_view prefix) {
  const std::vector<np::Node>& nodes = view.program->nodes;
  const bool is_tangle = is_tangled(view);
  std::string text;
  for (int index = 0; index < std::ssize(nodes); ++index) text += node_statement(view, prefix, index);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (int operand = 0; operand < np::kMaxInputs; ++operand) {
      if (!has_arc(nodes[index], operand)) continue;
      // In a tangle, only first inputs set the rows: fewer rows mean far less work.
      text += fmt::format("  {0}n{1} -> {0}n{2}{3};\n", prefix, nodes[index].inputs[operand], index,
                          is_tangle && operand > 0 ? " [constraint=false]" : "");
    }
  }
  return text;
}

// Graphviz packs nodes without arcs into a grid, but inside a cluster it would put them in one long row.
std::string grid_statements(const np::Program& program, std::string_view prefix) {
  constexpr std::size_t kColumns = 2;
  std::bitset<np::kMaxNodes> joined;
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    const np::Node& node = program.nodes[index];
    for (int operand = 0; operand < np::kMaxInputs; ++operand) {
      if (has_arc(node, operand)) joined.set(index).set(node.inputs[operand]);
    }
  }
  std::string text;
  std::vector<std::size_t> loose;
  for (std::size_t index = 0; index < program.nodes.size(); ++index) {
    if (joined[index]) continue;
    if (loose.size() >= kColumns) {
      text += fmt::format("  {0}n{1} -> {0}n{2} [style=invis];\n", prefix, loose[loose.size() - kColumns], index);
    }
    loose.push_back(index);
  }
  return text;
}

std::string cluster_of(const ProgramView& view, std::size_t place) {
  const std::string prefix = fmt::format("p{}", place);
  return fmt::format("subgraph cluster{} {{\n  label=\"{}\";\n{}{}}}\n", place, dot_escaped(view.title),
                     program_statements(view, prefix), grid_statements(*view.program, prefix));
}

float best_credit(const ProgramView& view) { return view.credit.empty() ? 0 : std::ranges::max(view.credit); }

}  // namespace

std::size_t count_arcs(const np::Program& program) {
  std::size_t arcs = 0;
  for (const np::Node& node : program.nodes) {
    for (int operand = 0; operand < np::kMaxInputs; ++operand) arcs += has_arc(node, operand) ? 1 : 0;
  }
  return arcs;
}

std::string credit_colour(double credit) {
  constexpr std::array<std::array<double, 3>, 3> kStops{{{247, 250, 253}, {135, 192, 228}, {8, 69, 148}}};
  const double place = credit > 0 ? 2 * std::min(credit, 1.0) : 0;
  const int stop = place < 1 ? 0 : 1;
  const auto part = [&](int c) { return std::lround(std::lerp(kStops[stop][c], kStops[stop + 1][c], place - stop)); };
  return fmt::format("#{:02x}{:02x}{:02x}", part(0), part(1), part(2));
}

std::vector<ProgramView> ranked_programs(const np::Model& model) {
  const auto class_of = [&](std::size_t index) {
    return model.notes.empty() ? np::kAllClasses : model.notes[index].own_class;
  };
  std::vector<ProgramView> views;
  std::vector<std::tuple<std::size_t, float, std::size_t>> order;  // place in its class, credit negated, index
  for (std::size_t index = 0; index < model.programs.size(); ++index) {
    ProgramView& view =
        views.emplace_back(ProgramView{&model.programs[index], {}, model.channels, model.schema.channels});
    if (!model.notes.empty()) view.credit = model.notes[index].credit;
    view.title = fmt::format("program {}", index);
    if (class_of(index) != np::kAllClasses) view.title += ", for class " + shown(model.classes()[class_of(index)]);
    order.emplace_back(0, -best_credit(view), index);
  }
  for (const np::Tap& tap : model.readout.taps) views[tap.program].tapped.push_back(tap.node);

  std::ranges::sort(order);
  std::map<std::int32_t, std::size_t> seen;
  for (auto& [place, credit, index] : order) place = seen[class_of(index)]++;
  std::ranges::sort(order);
  std::vector<ProgramView> ranked;
  ranked.reserve(order.size());
  for (const auto& [place, credit, index] : order) ranked.push_back(std::move(views[index]));
  return ranked;
}

std::string dot_of(std::span<const ProgramView> programs, bool titled) {
  const bool has_tangle = std::ranges::any_of(programs, is_tangled);
  std::string text = fmt::format(
      R"(digraph programs {{
  graph [fontname=Helvetica, fontsize=12, fontcolor="#6f7a8a", color="#aab2bf", style=rounded, bgcolor=transparent,
         nodesep=0.2, ranksep=0.3, pack=8, outputorder=edgesfirst, packmode=array_ti3{}];
  node [shape=box, style="filled,rounded", fontname=Helvetica, fontsize=10, fontcolor="#1c2330", color="#7d8796",
        fillcolor="#f7fafd", height=0.3, margin="0.1,0.05"];
  edge [color="#7d8796", arrowsize=0.7];
)",

      has_tangle ? ", splines=line, nslimit=0.2, nslimit1=0.2, mclimit=0.01" : "");
  for (std::size_t place = 0; place < programs.size(); ++place) {
    text += titled ? cluster_of(programs[place], place) : program_statements(programs[place], "");
  }
  return text + "}\n";
}

std::string program_dot(const np::Program& program, std::span<const float> credit) {
  np::validate(program, np::kMaxChannels);
  return dot_of(std::array{ProgramView{&program, credit}}, false);
}

std::string program_svg(const np::Program& program, std::span<const float> credit) {
  return svg_from_dot(program_dot(program, credit));
}

std::string model_dot(const np::Model& model) {
  np::validate(model);
  return dot_of(ranked_programs(model), true);
}

std::string model_svg(const np::Model& model, std::size_t most_programs) {
  np::validate(model);
  const std::vector<ProgramView> ranked = ranked_programs(model);
  return svg_from_dot(dot_of(std::span(ranked).first(std::min(ranked.size(), most_programs)), true));
}

}  // namespace evopulse::report
