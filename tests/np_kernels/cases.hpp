// Seeded random programs, signals and channels, rich in the extreme cases.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include <evopulse/np/evaluator.hpp>

#include "tests/support/test.hpp"

namespace evopulse::np::test_cases {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  int between(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int count) { return below(count) == 0; }
  int among(const std::vector<int>& choices) { return choices[below(choices.size())]; }

 private:
  std::mt19937 engine_;
};

inline float random_number(Dice& dice) {
  constexpr std::array kEdges{0.F, 256.F, 128.F, 1.F, 255.999F, 1e-30F, 0.5F};
  return dice.one_in(3) ? kEdges[dice.below(kEdges.size())] : static_cast<float>(dice.below(256001)) / 1000;
}

inline Program random_program(Dice& dice, int size, std::size_t channels) {
  // Some programs are mostly arithmetic and memory, which can be folded; some have no cycles, and settle.
  const int plain_share = dice.among({0, 50, 90});
  const int arc_share = dice.among({30, 70, 100});
  const bool acyclic = dice.one_in(2);
  Program program;
  for (int index = 0; index < size; ++index) {
    Node& node = program.nodes.emplace_back();
    node.function = static_cast<Function>(dice.below(dice.below(100) < plain_share ? 7 : functions().size()));
    if (dice.one_in(6)) node.function = Function::kOutput;
    node.channel = static_cast<std::uint16_t>(dice.below(channels));
    const int sources = acyclic ? index : size;
    for (int i = 0; i < kMaxInputs; ++i) {
      if (sources > 0 && dice.below(100) < arc_share) node.inputs[i] = static_cast<std::int16_t>(dice.below(sources));
      node.numbers[i] = random_number(dice);
    }
  }
  return program;
}

inline Signals random_signals(Dice& dice, int count, std::size_t channels, int shortest, int longest) {
  Signals signals{.channels = channels};
  for (int signal = 0; signal < count; ++signal) {
    const int kind = dice.below(5);
    for (Sample& sample : signals.append(dice.between(shortest, longest))) {
      const std::array choices{65535, dice.below(2) * 65535, 32768 + dice.below(3), dice.below(65536),
                               dice.below(65536)};
      sample = static_cast<Sample>(choices[kind]);
    }
  }
  return signals;
}

inline std::vector<Channel> random_channels(Dice& dice, int count, std::size_t sources) {
  std::vector<Channel> channels(count);
  for (Channel& channel : channels) {
    channel.source = static_cast<std::uint16_t>(dice.below(sources));
    channel.difference = dice.one_in(2);
    channel.dilation = static_cast<std::uint16_t>(dice.among({0, 1, 2, 7, 65535}));
    for (auto& weight : channel.weights) weight = static_cast<std::int8_t>(dice.between(-kMaxTapWeight, kMaxTapWeight));
    channel.offset = dice.among({0, 0, 1000, -77, kMaxOffset, -kMaxOffset});
    channel.scale = dice.among({1, 500, 3001, kUnitScale, kMaxScale});
  }
  return channels;
}

// Several sets and targets, and jobs spread over them.
struct Case {
  struct Set {
    Signals signals;
    std::vector<Channel> channels;
    std::vector<std::int32_t> values, weights;
  };
  std::vector<Set> sets;
  std::vector<Program> programs;
  std::vector<Job> jobs;

  void add_set(Dice& dice, Signals signals, int derived) {
    Set& set = sets.emplace_back(Set{std::move(signals)});
    set.channels = random_channels(dice, derived, set.signals.channels);
    for (std::size_t signal = 0; signal < set.signals.size(); ++signal) {
      set.values.push_back(dice.among({-kFullResponse, kFullResponse, dice.below(1000)}));
      set.weights.push_back(dice.among({0, 1, static_cast<int>(kMaxTotalWeight / set.signals.size())}));
    }
  }

  void add_jobs(Dice& dice, int count, const std::vector<int>& sizes, const std::vector<int>& pulses) {
    for (int job = 0; job < count; ++job) {
      const int set = dice.below(sets.size());
      const std::size_t channels = sets[set].channels.empty() ? sets[set].signals.channels : sets[set].channels.size();
      programs.push_back(random_program(dice, dice.among(sizes), channels));
      jobs.push_back({nullptr, set, set, dice.among(pulses)});
    }
    for (std::size_t job = 0; job < jobs.size(); ++job) jobs[job].program = &programs[job];
  }

  Evaluator load(Evaluator evaluator) const {
    for (int set = 0; set < std::ssize(sets); ++set) {
      evaluator.load_signals(set, sets[set].signals, sets[set].channels);
      evaluator.load_target(set, sets[set].values, sets[set].weights);
    }
    return evaluator;
  }
};

inline constexpr Wanted kEverything{.responses = true, .moments = true, .node_means = true, .node_moments = true};
inline constexpr std::array kWays{kEverything, Wanted{.responses = true, .moments = true}, Wanted{.node_moments = true},
                                  Wanted{.responses = true, .prune = false}};

// Each case with what the reference makes of it.
struct Solved {
  Case problem;
  Scores expected;
};
const std::vector<Solved>& solved_cases();

void check_scores(const Scores& scores, const Scores& expected, const Wanted& wanted);

}  // namespace evopulse::np::test_cases
