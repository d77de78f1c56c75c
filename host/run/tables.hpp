#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <evopulse/study.hpp>

namespace evopulse {

// A row for each run and generation. A sweep's rows start with the swept settings and the seed.
std::string history_csv(const Study& study);

using FileVisitor = std::function<void(const std::string& name, std::string_view text)>;

// The files of a run folder that are the same on every backend: the tables and the best individuals.
void for_each_result_file(const Study& study, const FileVisitor& visit);

}  // namespace evopulse
