// The three ways in which people write trails down.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include <evopulse/ant/trail.hpp>
#include <evopulse/error.hpp>

#include "host/ant/checks.hpp"

namespace evopulse::ant {
namespace {

constexpr std::string_view kSeparators = " \t,;\"";

struct Line {
  std::size_t number;
  std::string_view text;  // with no trailing separators
};

std::string_view trimmed(std::string_view text, std::string_view letters = kSeparators) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

// Takes from `rest` the text up to one of the separators, and that separator.
std::string_view take_until(std::string_view& rest, std::string_view separators) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
  return taken;
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

bool starts_with_digit(const Line& line) { return trimmed(line.text).find_first_of("0123456789") == 0; }

class TrailParser {
 public:
  TrailParser(std::string_view text, const std::string& name) : trail_{.name = name} { split_lines(text); }

  Trail parse() {
    const std::optional<std::array<std::int64_t, 2>> size = take_size();
    if (lines_.empty()) throw InputError(trail_.name + ": there is no trail in it");
    const bool is_matrix = 2 * std::ranges::count_if(lines_, starts_with_digit) >= std::ssize(lines_);
    if (size && !is_matrix) {
      read_ragged_picture((*size)[0], (*size)[1]);
    } else {
      for (const Line& line : lines_) add_full_row(line, is_matrix ? matrix_cells(line) : picture_cells(line));
      if (size && *size != std::array<std::int64_t, 2>{trail_.width, trail_.height}) {
        fail(size_line_, fmt::format("this is not the size of the matrix, {} {}", trail_.width, trail_.height));
      }
    }
    if (trail_.food.empty()) throw InputError(trail_.name + ": there is no trail in it");
    trail_.food[trail_.start] = 0;
    return std::move(trail_);
  }

 private:
  [[noreturn]] void fail(std::size_t line, const std::string& cause) const {
    throw InputError(fmt::format("{}:{}: {}", trail_.name, line, cause));
  }

  // Leaves out empty lines.
  void split_lines(std::string_view text) {
    if (text.find('\0') != text.npos)
      throw InputError(trail_.name + ": it is not plain text; save it as UTF-8 text or CSV");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    has_dots_ = text.find('.') != text.npos;
    const std::string_view line_break = text.find('\n') == text.npos ? "\r" : "\n";
    for (std::size_t number = 1; !text.empty(); ++number) {
      std::string_view line = take_until(text, line_break);
      line = line.substr(0, line.find_last_not_of(" \t,;\r\x1A") + 1);
      if (!line.empty()) lines_.push_back({number, line});
      if (lines_.size() > 2 * std::size_t{kMostSide}) fail(number, fmt::format("more than {} rows", kMostSide));
    }
  }

  // ECJ's first line, WIDTH HEIGHT, unless it is the first row of a matrix two cells wide.
  std::optional<std::array<std::int64_t, 2>> take_size() {
    if (lines_.empty()) return std::nullopt;
    std::string_view rest = trimmed(lines_[0].text);
    const std::string_view first = take_until(rest, kSeparators);
    const auto width = number_in<std::int64_t>(first);
    const auto height = number_in<std::int64_t>(trimmed(rest));
    if (!width || !height) return std::nullopt;
    if (std::max(*width, *height) <= 1 && starts_with_digit(lines_.back())) return std::nullopt;
    size_line_ = lines_[0].number;
    require_trail_size(*width, *height, fmt::format("{}:{}", trail_.name, size_line_));
    lines_.erase(lines_.begin());
    return {{*width, *height}};
  }

  void read_ragged_picture(int width, int height) {
    trail_.width = width;
    trail_.height = height;
    trail_.food.resize(static_cast<std::size_t>(width) * height);
    for (const Line& line : lines_) {
      const std::size_t y = line.number - size_line_ - 1;
      if (std::cmp_greater_equal(y, height)) fail(line.number, fmt::format("more rows than the stated {}", height));
      if (std::ssize(line.text) > width) {
        fail(line.number, fmt::format("{} cells, more than the stated width of {}", line.text.size(), width));
      }
      set_row(line, static_cast<int>(y), line.text);
    }
  }

  std::string picture_cells(const Line& line) const {
    std::string cells(line.text);
    if (std::erase_if(cells, [](char letter) { return kSeparators.find(letter) != kSeparators.npos; }) > 0 &&
        !has_dots_) {
      fail(line.number, "write empty cells as '.', or give the size as a first line WIDTH HEIGHT");
    }
    return cells;
  }

  // As the letters of a picture.
  std::string matrix_cells(const Line& line) const {
    std::string_view rest = trimmed(line.text, " ");
    if (rest.starts_with("# ") && trail_.height == 0) return {};  // NumPy's comment
    const std::string_view marks = ";\t, ";                       // commas between the first two are decimal commas
    const auto* mark = std::ranges::find_if(marks, [&](char one) { return rest.find(one) != rest.npos; });
    const std::string_view separator = mark == marks.end() ? " " : std::string_view(mark, 1);
    std::string cells;
    while (!rest.empty()) {
      std::string cell(trimmed(take_until(rest, separator), " \t\""));
      if (cell.empty() && separator == " ") continue;
      std::ranges::replace(cell, ',', '.');
      const bool is_run_of_digits = cell.size() > 1 && cell.find_first_not_of("01") == cell.npos;
      const std::optional<double> value = is_run_of_digits ? std::nullopt : number_in<double>(cell);
      if (cell != "S" && value != 0.0 && value != 1.0) {
        fail(line.number, fmt::format("cell {} is '{}', but a matrix holds only 0 and 1, with no heading",
                                      cells.size() + 1, printable(cell)));
      }
      cells += value ? ".#"[*value == 1] : 'S';
    }
    return cells;
  }

  void add_full_row(const Line& line, std::string_view cells) {
    if (cells.empty()) return;
    if (trail_.height == 0) trail_.width = static_cast<int>(cells.size());
    require_trail_size(std::ssize(cells), ++trail_.height, fmt::format("{}:{}", trail_.name, line.number));
    trail_.food.resize(trail_.food.size() + cells.size());
    set_row(line, trail_.height - 1, cells);
    if (std::ssize(cells) != trail_.width) {
      fail(line.number, fmt::format("this row has {} cells, and those above have {}", cells.size(), trail_.width));
    }
  }

  void set_row(const Line& line, int y, std::string_view cells) {
    for (std::size_t x = 0; x < cells.size(); ++x) {
      const int cell = (y * trail_.width) + static_cast<int>(x);
      if (cells[x] == '#') {
        trail_.food[cell] = 1;
      } else if (cells[x] == 'S' || cells[x] == 's') {
        if (start_line_ != 0) fail(line.number, fmt::format("a second start; the first is on line {}", start_line_));
        start_line_ = line.number;
        trail_.start = cell;
      } else if (cells[x] != '.' && cells[x] != ' ') {
        fail(line.number, fmt::format("cell {} is '{}', but a trail holds only '#' (food), '.' (empty) and 'S' (start)",
                                      x + 1, printable(cells.substr(x, 1))));
      }
    }
  }

  static std::string printable(std::string_view text) {
    std::string shown;
    for (const unsigned char letter : text.substr(0, 20)) {
      shown += letter >= ' ' && letter <= '~' ? std::string(1, letter) : fmt::format("\\x{:02X}", letter);
    }
    return shown;
  }

  Trail trail_;
  std::vector<Line> lines_;
  bool has_dots_ = false;
  std::size_t size_line_ = 0;
  std::size_t start_line_ = 0;
};

}  // namespace

Trail parse_trail(std::string_view text, const std::string& name) { return TrailParser(text, name).parse(); }

}  // namespace evopulse::ant
