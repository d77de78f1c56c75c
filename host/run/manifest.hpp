#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/run/ledger.hpp"

namespace evopulse {

// What a study is, and where it ran: the contents of run.json and the first block of a checkpoint.
struct Manifest {
  std::string workload;
  std::string backend;
  std::string hardware;
  double seconds = 0;
  bool finished = false;
  std::string inputs;
  std::string fingerprint;
  int repeats = 1;
  std::vector<NamedValues> points;
  std::vector<NamedValues> results;  // by run
};

std::string manifest_text(const Ledger& ledger, const std::string& inputs);
Manifest read_manifest(std::string_view text, const std::string& source);

// Throws InputError unless the ledger's study is the stored one, perhaps with more generations.
void require_same_study(const Manifest& stored, const Ledger& ledger, const std::string& folder);

}  // namespace evopulse
