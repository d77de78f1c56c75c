#pragma once

#include <evopulse/study.hpp>

#include "host/ant/litter.hpp"
#include "host/io/bytes.hpp"
#include "kernels/ant/colony.hpp"

namespace evopulse::ant {

// All that a checkpoint holds of an island. It is the same on every backend.
struct IslandState {
  Lineage lineage;
  int hidden = 0;
  int generation = 0;
  bool is_stored = false;  // as in Litter
  Best best;
  Snapshot last;

  Litter litter() const { return {{lineage, hidden, generation, last.stock.data()}, is_stored}; }
};

void put_state(ByteWriter& writer, const IslandState& state);

// Throws InputError unless the parts agree with each other.
IslandState island_state_from(const Bytes& bytes);

}  // namespace evopulse::ant
