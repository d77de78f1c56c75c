#include "host/np/boosted/section.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "host/np/boosted/sample.hpp"
#include "host/np/evolution/pools.hpp"
#include "host/np/model/tap_reader.hpp"

namespace evopulse::np::boosted {
namespace {

struct StoredChannel {
  std::uint16_t source;
  std::uint16_t dilation;
  std::int32_t offset;
  std::int32_t scale;
  std::array<std::int8_t, kTaps> weights;
  std::uint8_t difference;
  std::uint16_t unused = 0;
};

}  // namespace

std::vector<Tap> taps_of(std::span<const Program> programs) {
  std::vector<Tap> taps;
  for (std::uint32_t program = 0; program < programs.size(); ++program) {
    for (std::int32_t node = 0; node < std::ssize(programs[program].nodes); ++node) {
      if (is_tapped(programs[program].nodes[node])) taps.push_back({program, node});
    }
  }
  return taps;
}

Program without_idle_nodes(const Program& program) {
  NodeSet tapped;
  for (std::size_t node = 0; node < program.nodes.size(); ++node) tapped[node] = is_tapped(program.nodes[node]);
  return pruned(program, live_nodes(program, tapped));
}

Matrix measure_taps(const Backend& backend, const Section& section, const Signals& signals, int pulses) {
  const std::vector<Tap> taps = taps_of(section.programs);
  TapReader reader(backend, {.channels = section.channels, .programs = section.programs, .pulses = pulses}, taps);
  Matrix values(taps.size(), signals.size());
  for (std::size_t first = 0, count = 0; first < signals.size(); first += count) {
    count = reader.batch_size(first, signals.size(), [&](std::size_t signal) { return signals.length(signal); });
    reader.read(slice(signals, first, first + count), [&](const TapReader::Block& block) {
      for (std::size_t i = 0; i < block.taps.size(); ++i) {
        std::copy_n(block.values[i], block.signals, &values(block.taps[i], first + block.first_signal));
      }
    });
  }
  return values;
}

Section joined(std::span<const Section> sections) {
  const auto less = [](const Channel& a, const Channel& b) {
    return std::tie(a.source, a.dilation, a.difference, a.weights, a.offset, a.scale) <
           std::tie(b.source, b.dilation, b.difference, b.weights, b.offset, b.scale);
  };
  std::map<Channel, std::uint16_t, decltype(less)> numbers(less);
  Section whole;
  for (const Section& section : sections) {
    whole.own_classes.insert(whole.own_classes.end(), section.own_classes.begin(), section.own_classes.end());
    for (const Program& program : section.programs) {
      for (Node& node : whole.programs.emplace_back(program).nodes) {
        if (!is_tapped(node)) continue;
        const auto [known, is_new] = numbers.emplace(section.channels[node.channel], whole.channels.size());
        if (is_new) whole.channels.push_back(known->first);
        node.channel = known->second;
      }
    }
  }
  return whole;
}

Model assemble(std::span<const Section> sections, const Weights& weights, int pulses) {
  Section whole = joined(sections);
  Model model{.channels = std::move(whole.channels), .programs = std::move(whole.programs), .pulses = pulses};
  for (const std::int32_t own_class : whole.own_classes) model.notes.push_back({.own_class = own_class});
  model.readout = make_readout(taps_of(model.programs), weights.weights.values(), weights.biases, weights.means);
  return model;
}

void put_section(ByteWriter& writer, const Section& section) {
  writer.put<std::uint64_t>(section.channels.size());
  for (const Channel& channel : section.channels) {
    writer.put(StoredChannel{channel.source, channel.dilation, channel.offset, channel.scale, channel.weights,
                             static_cast<std::uint8_t>(channel.difference)});
  }
  writer.put_all(section.own_classes);
  for (const Program& program : section.programs) put_program(writer, program);
}

Section get_section(ByteReader& reader) {
  Section section;
  for (auto count = reader.get<std::uint64_t>(); count > 0; --count) {
    const auto stored = reader.get<StoredChannel>();
    section.channels.push_back(
        {stored.source, stored.dilation, stored.difference != 0, stored.weights, stored.offset, stored.scale});
  }
  section.own_classes = reader.get_all<std::vector<std::int32_t>>();
  section.programs.resize(section.own_classes.size());
  for (Program& program : section.programs) program = get_program(reader, section.channels.size());
  return section;
}

}  // namespace evopulse::np::boosted
