#pragma once

#include <functional>
#include <string>
#include <vector>

#include <evopulse/study.hpp>

#include "host/io/csv.hpp"

// The files of a run folder that are the same on every backend. Each points into the study.
namespace evopulse {

struct ResultFile {
  std::string name;
  std::function<void(const TextSink&)> write;
};

// A row for each run and generation. A sweep's rows start with the swept settings and the seed.
ResultFile history_file(const Study& study);

// All that the runs yielded: the best individuals, the history, the histograms and a sweep's tables.
std::vector<ResultFile> result_files(const Study& study);

}  // namespace evopulse
