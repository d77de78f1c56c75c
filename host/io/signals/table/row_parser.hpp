#pragma once

#include <span>
#include <vector>

#include "host/io/signals/table/table.hpp"

namespace evopulse {

// Turns rows into samples, and holds each row to the width of the table.
class RowParser {
 public:
  RowParser(const Table& table, std::vector<std::size_t> columns);

  // The result lasts until the next call.
  std::span<float> parse(const Row& row);

 private:
  void check_width(const Row& row) const;

  const Table& table_;
  std::vector<std::size_t> columns_;
  std::vector<float> values_;
  bool samples_last_ = false;  // a signal ends where its row does
  bool open_ended_ = false;    // a later row may be the longest yet
  std::size_t narrowest_ = 0;
  std::size_t widest_ = 0;
};

}  // namespace evopulse
