#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#include <evopulse/study.hpp>

#include "host/io/bytes.hpp"
#include "host/io/files.hpp"

// A checkpoint is a line that names the format, then blocks that each carry their size and digest. docs/formats.md says
// what the blocks hold.
namespace evopulse {

class CheckpointWriter {
 public:
  explicit CheckpointWriter(const std::filesystem::path& path);

  // The block goes to the file as it is written, so that a large population is not copied.
  void add(const std::function<void(ByteWriter&)>& write);

  std::size_t size() const { return blocks_; }
  void commit();

 private:
  AtomicFile file_;
  std::uint64_t blocks_ = 0;
};

// Throws InputError for a file that is cut short, damaged or newer than this release.
class CheckpointReader {
 public:
  explicit CheckpointReader(std::filesystem::path path);

  std::size_t size() const { return blocks_.size(); }
  Bytes block(std::size_t index);

 private:
  struct Place {
    std::uint64_t offset;
    std::uint64_t size;
    std::uint64_t digest;
  };

  [[noreturn]] void refuse(std::string_view cause) const;

  std::filesystem::path path_;
  std::ifstream file_;
  std::vector<Place> blocks_;
};

}  // namespace evopulse
