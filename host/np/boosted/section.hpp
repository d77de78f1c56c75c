// An orchestra grows by one section a round. The read-out taps every node that reads the signal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/np/model.hpp>

#include "host/io/bytes.hpp"
#include "host/np/boosted/ridge.hpp"

namespace evopulse::np::boosted {

struct Section {
  std::vector<Channel> channels;  // what its programs' nodes read
  std::vector<Program> programs;
  std::vector<std::int32_t> own_classes;  // [program]: whose residuals it evolved on, or kAllClasses
};

inline bool is_tapped(const Node& node) { return info(node.function).reads_signal(); }
std::vector<Tap> taps_of(std::span<const Program> programs);

// The program less the nodes that feed no tap.
Program without_idle_nodes(const Program& program);

// The value of each of the section's taps on each signal, [tap][signal].
Matrix measure_taps(const Backend& backend, const Section& section, const Signals& signals, int pulses);

// All the programs, over one list of channels in which equal ones are merged.
Section joined(std::span<const Section> sections);

// The model still lacks its schema and preparation.
Model assemble(std::span<const Section> sections, const Weights& weights, int pulses);

void put_section(ByteWriter& writer, const Section& section);
Section get_section(ByteReader& reader);

}  // namespace evopulse::np::boosted
