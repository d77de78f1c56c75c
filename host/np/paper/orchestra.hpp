// The classifier of the paper's recipe: the best few programs of each class's pool, and the weights of their vote.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "host/io/bytes.hpp"
#include "host/np/paper/arena.hpp"
#include "host/np/paper/vote.hpp"
#include "host/run/workload.hpp"

namespace evopulse::np {

struct Orchestra {
  std::vector<Program> voters;  // class after class, with their live nodes only
  VoteWeights weights;
  std::uint32_t generation = 0;
  double error = 0;  // the voters' mean
  double train_accuracy = -1;
  double test_accuracy = std::numeric_limits<double>::quiet_NaN();
  std::vector<std::uint32_t> train_verdicts;  // the class that each signal was given
  std::vector<std::uint32_t> test_verdicts;

  // The test signals have no say in which orchestra is kept.
  std::vector<double> merit() const { return {train_accuracy, -error}; }

  std::size_t nodes() const;
};

void put_orchestra(ByteWriter& writer, const Orchestra& orchestra);
Orchestra get_orchestra(ByteReader& reader, const Arena& arena);

Confusion confusion_of(const Arena& arena, const Dataset& data, std::span<const std::uint32_t> verdicts);

// Its Model gives the same verdicts.
Champion champion_of(const Orchestra& orchestra, const Arena& arena, int pulses, const Backend& backend);

}  // namespace evopulse::np
