// A problem's signals and targets, loaded where the class pools are scored.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>

namespace evopulse::np {

inline constexpr std::uint64_t kManufacturedSignals = 210 + 900;

// A loaded set of signals with a target for them.
struct Exam {
  int set = 0;
  int target = 0;
  TargetMoments moments{};

  Job job(const Program* program, int pulses) const { return {program, set, target, pulses}; }
};

// Every run on the same signals shares one.
struct Arena {
  Problem problem;
  Preparation preparation{};
  Signals training{};
  std::vector<Exam> fitness{};  // for each class: 256 on its own signals and 0 on the rest, both sides weighing alike
  std::vector<Exam> credit{};   // the same on a small sample
  int test_set = -1;
};

// One arena for the problem, or, if it has no signals, one for each seed's manufactured ones.
std::vector<Arena> load_arenas(const Problem& problem, std::span<const std::uint64_t> seeds, const Backend& backend,
                               Evaluator& evaluator);

// What one arena takes.
Memory arena_memory(const Problem& problem);

}  // namespace evopulse::np
