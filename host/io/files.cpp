#include "host/io/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

constexpr std::string_view kDraftExtension = ".evopulse-draft";

std::string last_system_error() { return std::generic_category().message(errno); }

// Renaming over a device or a pipe, such as /dev/stdout, would replace it.
bool is_stream(const std::filesystem::path& path) {
  std::error_code unreadable;
  const auto status = std::filesystem::status(path, unreadable);
  return std::filesystem::exists(status) && !std::filesystem::is_regular_file(status);
}

std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) ? std::filesystem::canonical(path) : std::move(path);
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 1U << 16U> chunk{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (text.size() > limit)
      throw InputError(fmt::format("{}: longer than the limit of {} bytes", path.string(), limit));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError(fmt::format("{}: cannot read it: {}", path.string(), last_system_error()));
  }
  return text;
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(behind_links(std::move(path))),
      draft_(is_stream(path_) ? "" : fmt::format("{}.{}{}", path_.string(), getpid(), kDraftExtension)),
      file_(std::fopen((draft_.empty() ? path_ : draft_).c_str(), "wb")) {
  if (file_ == nullptr) fail();
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (!draft_.empty()) unlink(draft_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void AtomicFile::amend(std::size_t distance, std::span<const std::byte> bytes) {
  if (std::fseek(file_, -static_cast<long>(distance), SEEK_END) != 0) fail();
  write(bytes);
  if (std::fseek(file_, 0, SEEK_END) != 0) fail();
}

void AtomicFile::commit() {
  if (std::fflush(file_) != 0) fail();
  if (draft_.empty()) return;
  if (fsync(fileno(file_)) != 0 || std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
}

bool AtomicFile::is_draft(const std::filesystem::path& path) { return path.extension() == kDraftExtension; }

void AtomicFile::fail() const {
  throw StorageError(fmt::format("{}: cannot write it: {}", path_.string(), last_system_error()));
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

void require_writable(const std::filesystem::path& path) {
  try {
    if (is_stream(path) && !std::filesystem::is_directory(path)) return;
    AtomicFile trial(path);
    trial.write(std::string(BUFSIZ * 2, ' '));  // past the stream's buffer, to find a full disk
  } catch (const StorageError& error) {
    throw InputError(error.what());
  }
}

}  // namespace evopulse
