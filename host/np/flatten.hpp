#pragma once

#include <evopulse/np/evaluator.hpp>

#include "kernels/np/flat.hpp"

namespace evopulse::np {

// Appends a valid job to `chunk`: drops the dead nodes, computes once those that are the same on every signal, and
// finds the pulse after which each of the rest has settled. `index` and `place` say where its results go.
void flatten(const Job& job, std::size_t index, const Scores::Place& place, std::size_t signals, const Wanted& wanted,
             FlatChunk& chunk);

// Every node but the constants, on every pulse and signal.
std::uint64_t node_pulses(const Job& job, std::size_t signals);

}  // namespace evopulse::np
