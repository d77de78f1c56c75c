#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace evopulse {

// Throws InputError if the file cannot be read or is longer than `limit` bytes. Pipes work too.
std::string read_file(const std::filesystem::path& path, std::size_t limit = std::size_t{1} << 31U);

// A file that appears whole or not at all: it is written beside its place, synced and then renamed.
// Failures throw StorageError and leave any earlier file as it was.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

  // Replaces bytes that were written, from `distance` before the end on.
  void amend(std::size_t distance, std::span<const std::byte> bytes);

  void commit();

  // Whether a killed process left this file behind.
  static bool is_draft(const std::filesystem::path& path);

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::FILE* file_;
};

void write_file(const std::filesystem::path& path, std::string_view text);

// Throws InputError if `path` could not be written, so that a bad place is refused before the work starts.
void require_writable(const std::filesystem::path& path);

}  // namespace evopulse
