#pragma once

#include <evopulse/study.hpp>

#include "host/run/stopwatch.hpp"

namespace evopulse::cli {

// One line on standard error, drawn only on a terminal.
class ProgressBar {
 public:
  void show(const Study& study, double share);

 private:
  Stopwatch since_start_;
  Stopwatch since_drawn_;
  double first_share_ = -1;  // a resumed study starts part of the way
};

void clear_progress();

}  // namespace evopulse::cli
