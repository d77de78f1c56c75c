#include "host/io/signals/table/probe.hpp"

#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"

namespace evopulse {
namespace {

// 10:15, 2024-01-31, 31/1/24, 31.01.2024 or 31-Jan-2024, but not 1.234.567 or 1-2-3.
bool looks_like_clock(std::string_view cell) {
  if (cell.size() < 4 || !is_digit(cell.front())) return false;
  if (const std::size_t colon = cell.find(':'); colon != cell.npos) {
    return colon + 2 < cell.size() && is_digit(cell[colon + 1]) && is_digit(cell[colon + 2]);
  }
  const bool dotted = std::ranges::count(cell, '.') == 2 && cell.size() - cell.rfind('.') != 4;
  return cell.size() >= 6 && (dotted || std::ranges::count(cell, '-') == 2 || std::ranges::count(cell, '/') == 2);
}

void count_steps(const std::vector<double>& values, Profile& profile) {
  for (std::size_t index = 1; index < values.size(); ++index) {
    const double step = values[index] - values[index - 1];
    profile.rises += step > 0 ? 1 : 0;
    profile.falls += step < 0 ? 1 : 0;
    profile.even_steps += std::abs(step - (values[1] - values[0])) < 1e-3 * std::abs(step) ? 1 : 0;
  }
}

// What the numbers that hold one mark say about it.
struct MarkEvidence {
  char mark;
  std::size_t sure = 0;
  std::size_t line = 0;  // of a doubtful number: 1,234 is a thousand and more in one country, and about 1 in the next
  std::string_view doubtful{};

  void weigh(const Row& row, std::string_view cell) {
    const std::size_t place = cell.find(mark);
    if (place == cell.npos || !parse_number(cell, mark)) return;
    const std::size_t start = cell.front() == '-' ? 1 : 0;
    const bool may_group = place > start && place <= start + 3 && cell.size() == place + 4 && cell[start] != '0';
    if (may_group) std::tie(line, doubtful) = std::pair(row.line, cell);
    sure += may_group ? 0 : 1;
  }
};

}  // namespace

std::size_t Probe::width() const {
  std::size_t widest = names.size();
  for (const Row& row : rows) widest = std::max(widest, row.cells.size());
  return widest;
}

std::string Probe::describe(std::size_t column) const {
  const bool named = column < names.size() && !names[column].empty();
  return fmt::format("column {}{}", column + 1, named ? " (" + cited(names[column]) + ")" : "");
}

Profile profile_of(const Probe& probe, std::size_t column) {
  Profile profile{.rows = probe.rows.size()};
  std::vector<std::string_view> cells;
  std::vector<double> values;
  for (const Row& row : probe.rows) {
    const std::string_view cell = row[column];
    if (const auto value = parse_number(cell, probe.decimal_mark)) {
      ++(*value == std::floor(*value) ? profile.wholes : profile.fractions);
      profile.least = std::min(profile.least, *value);
      profile.most = std::max(profile.most, *value);
      values.push_back(*value);
    } else if (is_gap(cell)) {
      profile.blanks += cell.empty() ? 1 : 0;
      ++profile.gaps;
      continue;
    } else {
      profile.clocks += looks_like_clock(cell) ? 1 : 0;
      ++profile.words;
    }
    profile.changes += !cells.empty() && cell != cells.back() ? 1 : 0;
    cells.push_back(cell);
  }
  count_steps(values, profile);
  std::ranges::sort(cells);
  profile.distinct = std::ranges::unique(cells).begin() - cells.begin();
  return profile;
}

Background background_of(const Probe& probe, const std::vector<std::size_t>& columns) {
  constexpr std::size_t kLooks = 5;
  if (columns.size() < 2) return {};
  std::size_t wholes = 0;
  std::size_t fractions = 0;
  std::size_t rising = 0;
  std::vector<double> sizes;
  for (std::size_t look = 1; look <= kLooks; ++look) {
    const Profile profile = profile_of(probe, columns[1 + (look * (columns.size() - 2) / (kLooks + 1))]);
    // Zeros may be padding, and one column in a few may be a second id.
    wholes += profile.distinct > 1 ? profile.wholes : 0;
    fractions += profile.fractions;
    rising += profile.keeps_rising() || profile.counts() || (profile.falls == 0 && profile.rises > 0) ? 1 : 0;
    sizes.push_back(profile.least > profile.most ? 0 : std::max(-profile.least, profile.most));
  }
  std::ranges::sort(sizes);
  return {.fractional = fractions > 3 * wholes, .rising = 2 * rising > kLooks, .largest = sizes[kLooks - 2]};
}

char find_decimal_mark(const Probe& probe, char delimiter, const ReadOptions& options) {
  if (options.decimal_mark != 0) return options.decimal_mark;
  MarkEvidence points{.mark = '.'};
  MarkEvidence commas{.mark = ','};
  std::size_t hundreds = 0;  // beside which 1.234 is likely to be thousands
  for (auto row = probe.rows.rbegin(); row != probe.rows.rend() && points.sure + commas.sure < 100; ++row) {
    for (const std::string_view cell : row->cells) {
      points.weigh(*row, cell);
      commas.weigh(*row, cell);
      hundreds += cell.size() == 3 && std::ranges::all_of(cell, is_digit) ? 1 : 0;
    }
  }
  if (points.sure + commas.sure > 0) return commas.sure > points.sure ? ',' : '.';
  // Semicolons come from the countries of the decimal comma.
  const bool continental = delimiter == ';';
  const MarkEvidence& unusual = continental ? points : commas;
  if (unusual.line == 0) return continental ? ',' : '.';
  if (continental && hundreds == 0) return '.';
  probe.source.fail(
      unusual.line,
      "{} may have a decimal mark or a thousands separator; give --decimal-mark '{}' or save it without separators",
      cited(unusual.doubtful), unusual.mark);
}

}  // namespace evopulse
