// A classifier as the outcome of a run.
#pragma once

#include <optional>

#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>

#include "host/run/workload.hpp"

namespace evopulse::np {

struct Confusions {
  Confusion training;
  std::optional<Confusion> test;
};

// Its merit is the training accuracy.
Champion champion_of(const Model& model, const Confusions& confusions);

// The same, from the model's own predictions. The problem has training signals.
Champion champion_of(const Model& model, const Problem& problem, const Backend& backend);

// Back from the details of a run of `train`.
Confusions confusions_of(const Run& run);

}  // namespace evopulse::np
