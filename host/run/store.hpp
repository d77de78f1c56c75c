#pragma once

#include <optional>
#include <vector>

#include "host/run/checkpoint.hpp"
#include "host/run/cohort.hpp"
#include "host/run/folder.hpp"

namespace evopulse {

// A study's place on disk. Every call is collective, and only the leader touches the folder.
class Store {
 public:
  // Claims Control::out, and with `resume` fills the ledger from its checkpoint.
  explicit Store(const Site& site);

  // An island's state in the last checkpoint.
  Bytes state(std::size_t run, int island, int rank);

  // Checkpoints every run that has begun. `states` is asked for each of their islands, on the leader.
  void checkpoint(const StateSource& states);

  void write_results();

 private:
  // The checkpoint's runs as a message for all ranks.
  Bytes open_checkpoint();
  void restore(const Bytes& message);

  const Site& site_;
  std::optional<Folder> folder_;
  std::optional<CheckpointReader> reader_;
  std::vector<std::size_t> first_state_;  // by run: the block of island 0
  bool holds_another_study_ = false;
};

}  // namespace evopulse
