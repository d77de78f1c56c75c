#pragma once

#include <evopulse/np/model.hpp>

#include "tests/np_kernels/cases.hpp"

namespace evopulse::np::test_cases {

inline Backend one_thread(BackendKind kind = BackendKind::cpu) { return Backend({.kind = kind, .threads = 1}); }

inline Dataset dataset_of(const std::vector<std::vector<float>>& signals, std::size_t channels = 1) {
  Dataset data{.channels = channels};
  for (const auto& signal : signals) add_signal(data, signal);
  return data;
}

// For signals of two channels. It has dead nodes and programs, and its taps are in no order.
inline Model random_model(unsigned seed, int programs, int channels) {
  Dice dice(seed);
  Model model{.recipe = "boosted",
              .schema = {.channels = 2, .longest = 20, .classes = {"a", "\"é\"", "-1"}},
              .preparation = {{0.1F, 31.7F}, {-1e23F, 1e-20F}},
              .channels = random_channels(dice, channels, 2),
              .pulses = dice.between(1, 9),
              .readout = {.biases = {-(std::int64_t{1} << 55) - 1, 7, 0}, .unit = 1.0 / 3}};
  for (int index = 0; index < programs; ++index) {
    const int size = dice.between(1, 14);
    model.programs.push_back(random_program(dice, size, channels == 0 ? 2 : channels));
    ProgramNotes& notes = model.notes.emplace_back(ProgramNotes{dice.between(kAllClasses, 2)});
    for (int node = 0; node < size && index % 2 == 0; ++node) notes.credit.push_back(random_number(dice) / 256);
  }
  for (int tap = 0; tap < 2 * programs; ++tap) {
    const std::uint32_t program = dice.below(programs);
    model.readout.taps.push_back({program, dice.below(model.programs[program].nodes.size() + 1) - 1});
    model.readout.shifts.push_back(dice.below(kMaxTapShift + 1));
    for (int label = 0; label < 3; ++label) model.readout.weights.push_back(dice.between(-32768, 32767));
  }
  return model;
}

}  // namespace evopulse::np::test_cases
