#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "host/io/signals/table/table.hpp"

namespace evopulse {

// Gathers rows that are one sample each into recordings, or into windows of them.
class Recordings {
 public:
  Recordings(const Table& table, Collector& signals);

  // `values` has a sample for each channel.
  void add(const Row& row, std::span<const float> values);
  void finish();

 private:
  void start_recording(const Row& row);
  void check_time(const Row& row);
  void emit();
  void end_stretch();

  const Table& table_;
  Collector& signals_;
  std::optional<std::size_t> label_column_, group_column_, recording_column_, time_column_;
  std::unordered_set<std::string> seen_;
  std::string recording_, group_, label_, time_;
  std::vector<float> rows_;  // sample after sample
  std::vector<float> signal_;
  std::size_t channels_ = 0;
  std::size_t line_ = 0;
  std::size_t rows_to_skip_ = 0;  // between windows that do not touch
  std::size_t stretch_ = 0;       // counts the runs of rows with one recording and one label
  std::size_t count_before_stretch_ = 0;
  std::size_t short_stretches_ = 0;
};

}  // namespace evopulse
