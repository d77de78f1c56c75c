#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <evopulse/dataset.hpp>

#include "host/cli/command.hpp"
#include "host/cli/flags.hpp"

namespace evopulse::cli {

// The flags that say how to read signals. host/io/signals/schema_json.hpp stores the resulting options.
class ReadFlags {
 public:
  // Starts a section of the help, so add these last.
  void add_to(Command& command);

  ReadOptions options() const;

 private:
  ReadOptions options_;
  std::vector<std::string> ignore_columns_;
  std::optional<std::int64_t> window_;
  std::optional<std::int64_t> stride_;
  bool header_ = false;
  bool no_header_ = false;
  std::string decimal_mark_;
  std::string labels_file_;
};

// Tells the user what the reader decided by itself.
void say_notes(const OutputFlags& output, const std::string& path, const FileLayout& layout);

}  // namespace evopulse::cli
