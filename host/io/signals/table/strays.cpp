#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

// Between samples, a column of words is more likely a fault than an id.
bool is_at_edge(const Table& table, std::size_t column) {
  const std::vector<std::size_t> samples = table.all(ColumnRole::kSample);
  return samples.size() > 1 && (table.layout.row_per_sample || column == samples.front() || column == samples.back());
}

bool holds_faulty_numbers(const Probe& probe, std::size_t column) {
  return std::ranges::all_of(probe.rows, [&](const Row& row) {
    return is_gap(row[column]) || row[column].find_first_of("0123456789") == row[column].find_first_not_of("+-.$(") ||
           !is_utf8(row[column]) || lower_case(row[column]).ends_with("inf");
  });
}

bool is_counter(const Profile& profile) {
  const bool whole = profile.wholes == profile.rows;
  const bool without_holes =
      whole && profile.is_unique() && profile.most - profile.least + 1 == static_cast<double>(profile.rows);
  if (profile.counts()) return profile.rows >= 5 || without_holes;
  return without_holes && profile.rows >= 8;
}

// Why a column does not look like the other samples; empty if it does.
std::string_view oddity(const Table& table, const Profile& profile, const Background& background) {
  if (profile.distinct < 2 || profile.words > 0) return {};
  if (!background.rising && is_counter(profile)) return "counts the rows";
  const std::size_t beyond_chance = table.layout.row_per_sample ? 50 : 8;
  if (!background.rising && profile.never_falls() && profile.rises >= beyond_chance) return "only ever rises";
  // Channels may differ from each other in any way, but a time still rises by even steps within each recording.
  if (table.layout.row_per_sample) {
    const bool ticks = profile.even_steps >= 6 && profile.even_steps + profile.falls + 1 == profile.rows;
    return ticks && !background.rising && profile.rises == profile.even_steps ? "counts the rows" : "";
  }
  const bool whole = profile.fractions == 0 && profile.gaps == 0;
  if (whole && background.fractional && profile.rows >= 6 && profile.distinct > (table.probe.like_archive ? 2 : 1)) {
    return "holds only whole numbers, unlike the other samples";
  }
  if (background.largest > 0 && profile.least > (whole ? 50 : 10'000) * background.largest) {
    return "is far larger than the other samples";
  }
  return {};
}

}  // namespace

void set_aside_by_name(const Table& table) {
  for (const std::size_t column : table.outer_samples()) {
    const std::string& name = table.layout.columns[column].name;
    const NameHint hint = hint_of(name);
    if (name.empty() && (table.layout.header || column < 4) && is_at_edge(table, column)) {
      const Profile profile = profile_of(table.probe, column);
      if (profile.blanks == profile.rows) table.role(column) = ColumnRole::kIgnored;
      if (table.layout.header && column == 0 && profile.is_unique()) {
        table.decide(column, ColumnRole::kIgnored, "is left out, as it has no name");
      }
    } else if (hint == NameHint::kRemark) {
      table.decide(column, ColumnRole::kIgnored, "is left out, as its name suggests remarks");
    } else if (hint == NameHint::kTime && table.layout.row_per_sample && !table.find(ColumnRole::kTime) &&
               !table.layout.keep_columns) {
      table.decide(column, ColumnRole::kTime, "holds the times");
    } else if ((hint == NameHint::kId || hint == NameHint::kTime) && !table.layout.keep_columns) {
      table.decide(column, ColumnRole::kIgnored, "is left out, as its name suggests ids or times");
    }
  }
}

void set_aside_text(const Table& table) {
  std::vector<std::size_t> columns = table.outer_samples();
  for (int side = 0; side < 2; ++side) {
    for (const std::size_t column : columns) {
      if (table.role(column) != ColumnRole::kSample || !is_at_edge(table, column)) continue;
      const Profile profile = profile_of(table.probe, column);
      if (profile.is_clock()) {
        table.decide(column, ColumnRole::kIgnored, "is left out, as it holds dates or times");
      } else if (profile.words > 0 && profile.wholes + profile.fractions == 0 &&
                 (table.layout.header || 2 * profile.words > profile.rows) &&
                 !holds_faulty_numbers(table.probe, column)) {
        table.decide(column, ColumnRole::kIgnored, "is left out, as it holds text");
      }
    }
    std::ranges::reverse(columns);
  }
}

void refuse_strays(const Table& table) {
  const std::vector<std::size_t> samples = table.all(ColumnRole::kSample);
  if (samples.size() < 2) return;
  const Background background = background_of(table.probe, samples);
  const std::vector<std::size_t> suspects =
      table.layout.row_per_sample ? table.outer_samples() : std::vector{samples.front(), samples.back()};
  for (const std::size_t column : suspects) {
    // Of two columns, each is the other's background.
    const Background others =
        samples.size() > 2 ? background : background_of(table.probe, {column, samples[0] + samples[1] - column});
    const std::string_view why = oddity(table, profile_of(table.probe, column), others);
    if (why.empty()) continue;
    table.fail(
        "{} {}, so it may hold ids or times; give --ignore-columns {}, another role such as "
        "--label-column, or --keep-columns if it holds samples",
        table.probe.describe(column), why, column + 1);
  }
}

}  // namespace evopulse
