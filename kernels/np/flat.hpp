// Programs as the cpu and cuda backends run them: only the nodes that differ from signal to signal are left.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <evopulse/np/evaluator.hpp>

#include "kernels/portable.hpp"

namespace evopulse::np {

// A node that is run. It writes the slot with its own index.
struct alignas(16) Op {
  std::array<std::uint16_t, kMaxInputs> operands;  // slots
  std::uint16_t channel;
  std::uint16_t last_pulse;  // its value is the same from this pulse on
  std::uint8_t function;
  std::uint8_t node;  // in the Program
  bool output;
  bool stores;  // a WRITE that some READ can see
};

// Its slots are its ops, then `timed` numbers that change with the pulse, then `fixed` ones that do not. The ops are
// sorted by falling last pulse; those that store share theirs, and keep their order.
struct FlatProgram {
  std::uint64_t folded_total;  // what the OUTPUT nodes that are not ops add to the response's total
  Scores::Place place;
  std::uint32_t job, set, target;
  std::uint32_t first_op;
  std::uint32_t first_number;  // `rows` rows of the timed numbers, as pulses 1, 2, ... see them; then the fixed ones
  std::uint16_t ops, timed, fixed, rows;
  std::uint16_t pulses, outputs;
  bool uses_memory;
};

// A node that is not run, because it is the same on every signal.
struct FoldedNode {
  std::uint32_t job;
  std::uint32_t node;
  std::int32_t mean;
};

// Consecutive jobs, flattened by one thread.
struct FlatChunk {
  std::vector<FlatProgram> programs;
  std::vector<Op> ops;
  std::vector<float> numbers;
  std::vector<FoldedNode> folded;  // only if node results are wanted
  Work work;

  // Keeps the storage.
  void clear() {
    programs.clear();
    ops.clear();
    numbers.clear();
    folded.clear();
    work = {};
  }
};

// 1 + 2 + ... + pulses.
EVOPULSE_HD std::uint32_t weight_of_pulses(std::uint32_t pulses) { return pulses * (pulses + 1) / 2; }

// On its last pulse, a value also stands for all later ones.
EVOPULSE_HD std::uint32_t pulse_weight(std::uint32_t pulse, std::uint32_t last_pulse, std::uint32_t pulses) {
  return pulse < last_pulse ? pulse : weight_of_pulses(pulses) - weight_of_pulses(pulse - 1);
}

EVOPULSE_HD bool wants_nodes(const Wanted& wanted) { return wanted.node_means || wanted.node_moments; }

EVOPULSE_HD void add_to_moments(Moments& moments, std::int64_t response, std::int64_t value, std::int64_t weight) {
  const std::int64_t weighted = weight * response;
  moments.wr += weighted;
  moments.wrr += weighted * response;
  moments.wry += weighted * value;
}

}  // namespace evopulse::np
