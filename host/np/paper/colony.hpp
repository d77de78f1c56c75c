// One island of one run of the paper's recipe: a pool for each class, and the orchestras that they have yielded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "host/np/paper/orchestra.hpp"

namespace evopulse::np {

class Colony {
 public:
  // Restores the island's state, if it has one.
  Colony(const Settings& settings, const Arena& arena, const Island& island, const Backend& backend);
  Colony(const Colony&) = delete;  // the pools point to its rules
  Colony& operator=(const Colony&) = delete;

  std::span<Pool> pools() { return pools_; }

  // A generation takes two calls to the evaluator, which colonies share. For each, they add jobs and read results.
  void list_pools(std::vector<Job>& jobs);
  void rank_pools(const Scores& scores, std::uint32_t generation);
  void list_voters(std::vector<Job>& jobs);
  void hold_vote(const Scores& scores, std::uint32_t generation);

  const Orchestra& latest() const { return latest_; }
  Champion champion() const { return champion_of(best_, arena_, *settings_.pulses, backend_); }
  void save(ByteWriter& writer) const;
  Bytes emigrants() const;

 private:
  const Settings& settings_;
  const Arena& arena_;
  const Backend& backend_;
  RandomKey key_;
  Breeding breeding_;
  std::vector<Pool> pools_;
  Orchestra latest_;
  Orchestra best_;  // of any generation, on the training signals
  std::size_t first_job_ = 0;
};

}  // namespace evopulse::np
