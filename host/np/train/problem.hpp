// A Problem as a run folder records it.
#pragma once

#include <string>

#include <evopulse/np/train.hpp>

namespace evopulse::np {

// Throws InputError unless a classifier can be trained and tested on it.
void require_sound(const Problem& problem);

// Workload::inputs, and the problem that they lead back to.
std::string problem_inputs(const Problem& problem);
Problem stored_problem(const std::string& inputs);

std::string problem_fingerprint(const Problem& problem);

}  // namespace evopulse::np
