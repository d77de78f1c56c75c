#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace evopulse {

// Reads a file or a pipe once, from front to back, and words the errors found in it.
// A view that it returns lasts until the next call.
class ByteSource {
 public:
  explicit ByteSource(const std::filesystem::path& path);
  ByteSource(std::string name, std::string bytes);

  // The next `count` bytes, or as many as are left.
  std::string_view peek(std::size_t count);
  std::string_view take(std::size_t count);

  // The size of the file; 0 for a pipe.
  std::size_t size_hint() const;

  // The next line without its ending, or nothing at the end of the file.
  std::optional<std::string_view> next_line();
  std::size_t line_number() const { return line_number_; }

  // Throws InputError. Line 0 stands for the file as a whole.
  template <class... Arguments>
  [[noreturn]] void fail(std::size_t line, fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    throw_at(line, fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[noreturn]] void throw_at(std::size_t line, const std::string& cause) const;
  std::string_view unread() const { return std::string_view(buffer_).substr(position_); }
  bool read_more();

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
  char line_break_ = '\n';
};

}  // namespace evopulse
