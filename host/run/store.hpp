#pragma once

#include <optional>
#include <vector>

#include "host/run/checkpoint.hpp"
#include "host/run/cohort.hpp"
#include "host/run/folder.hpp"
#include "host/run/tables.hpp"

namespace evopulse {

// Writes the state of an island of a run on the leader. Collective.
using IslandSaver = std::function<void(std::size_t run, int island, ByteWriter& writer)>;

// A study's place on disk. Every call is collective, and only the leader touches the folder.
class Store {
 public:
  // Claims Control::out, and with `resume` fills the ledger from its checkpoint.
  explicit Store(const Site& site);

  // An island's state in the last checkpoint.
  Bytes state(std::size_t run, int island, int rank);

  // Checkpoints every run that has begun.
  void checkpoint(const IslandSaver& save);

  // run.json and the history, for those who watch a long run.
  void write_progress() const;

  // Those and all other files, but for the report of an unfinished study.
  void write_results() const;

 private:
  // The checkpoint's runs as a message for all ranks.
  Bytes open_checkpoint();
  void restore(const Bytes& message);
  void write(const ResultFile& result) const;
  std::string manifest() const;

  const Site& site_;
  std::optional<Folder> folder_;
  std::optional<CheckpointReader> reader_;
  std::vector<std::size_t> first_state_;  // by run: the block of island 0
  bool holds_another_study_ = false;
};

}  // namespace evopulse
