#include "host/io/signals/byte_source.hpp"

#include <cerrno>
#include <system_error>

#include <evopulse/error.hpp>

namespace evopulse {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 16U;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 28U;

}  // namespace

ByteSource::ByteSource(const std::filesystem::path& path)
    : name_(path.string()), file_(std::fopen(name_.c_str(), "rb")) {
  if (!file_) fail(0, "cannot open it: {}", std::generic_category().message(errno));
}

ByteSource::ByteSource(std::string name, std::string bytes) : name_(std::move(name)), buffer_(std::move(bytes)) {}

bool ByteSource::read_more() {
  if (!file_) return false;
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t held = buffer_.size();
  buffer_.resize(held + kBlockBytes);
  const std::size_t count = std::fread(buffer_.data() + held, 1, kBlockBytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail(0, "cannot read it: {}", std::generic_category().message(errno));
  buffer_.resize(held + count);
  if (count < kBlockBytes) file_.reset();
  return count > 0;
}

std::string_view ByteSource::peek(std::size_t count) {
  while (unread().size() < count && read_more()) {
  }
  return unread().substr(0, count);
}

std::string_view ByteSource::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  position_ += bytes.size();
  return bytes;
}

std::size_t ByteSource::size_hint() const {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(name_, error);
  return error ? 0 : size;
}

std::optional<std::string_view> ByteSource::next_line() {
  if (line_number_ == 0) {
    // Spreadsheets on a Mac can still end lines with a bare carriage return.
    const std::string_view start = peek(kBlockBytes);
    if (start.find('\n') == start.npos && start.find('\r') < start.size() - 1) line_break_ = '\r';
  }
  std::size_t end = unread().find(line_break_);
  while (end == std::string_view::npos) {
    const std::size_t searched = unread().size();
    if (searched > kMaxLineBytes) fail(line_number_ + 1, "the line is longer than the limit of 256 MiB");
    if (!read_more()) break;
    end = unread().find(line_break_, searched);
  }
  if (unread().empty()) return std::nullopt;
  std::string_view line = unread().substr(0, end);
  position_ += line.size() + (end == std::string_view::npos ? 0 : 1);
  ++line_number_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

void ByteSource::throw_at(std::size_t line, const std::string& cause) const {
  throw InputError(line == 0 ? fmt::format("{}: {}", name_, cause) : fmt::format("{}:{}: {}", name_, line, cause));
}

}  // namespace evopulse
