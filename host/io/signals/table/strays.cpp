#include <algorithm>
#include <cmath>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

// Between samples, a column of words is more likely a fault than an id.
bool is_at_edge(const Table& table, std::size_t column) {
  const std::vector<std::size_t> samples = table.all(ColumnRole::kSample);
  return (samples.size() > 1 || table.options.expected) &&
         (table.layout.row_per_sample || column == samples.front() || column == samples.back());
}

// As "12 V", "1,234.5" or "inf": reading them will name the fault.
bool holds_faulty_numbers(const Probe& probe, std::size_t column) {
  return std::ranges::all_of(probe.rows, [&](const Row& row) {
    const std::string_view cell = row[column];
    const std::size_t start = cell.find_first_not_of("+-.$(");
    const std::string_view rest = start == cell.npos ? "" : cell.substr(start);
    return is_gap(cell) || rest.empty() || is_digit(rest.front()) || lower_case(rest) == "inf";
  });
}

// A column named "NO" or "sample" may be a measurement.
bool may_be_ids(const Profile& profile) {
  return profile.fractions == 0 || profile.falls == 0 || profile.comes_in_runs();
}

void set_aside_nameless(const Table& table, std::size_t column) {
  constexpr std::size_t kWidestMargin = 4;
  if ((!table.layout.header && column >= kWidestMargin) || !is_at_edge(table, column)) return;
  const Profile profile = profile_of(table.probe, column);
  if (profile.blanks == profile.rows) table.role(column) = ColumnRole::kIgnored;
  if (table.layout.header && column == 0 && profile.is_unique()) {
    table.decide(column, ColumnRole::kIgnored, "is left out, as it has no name");
  }
}

bool is_counter(const Profile& profile) {
  const auto rows = static_cast<double>(profile.rows);
  const double range = profile.most - profile.least + 1;
  const bool distinct_wholes = profile.wholes == profile.rows && profile.is_unique();
  if (profile.counts()) return profile.rows >= 5 || (distinct_wholes && range == rows);
  // Shuffled ids: samples that crowded a range so would have repeated.
  return distinct_wholes && (range == rows ? profile.rows >= 8 : rows * rows > 24 * range);
}

// Channels may differ from each other in any way, but only a time rises all through each recording.
std::string_view channel_oddity(const Profile& profile, const Background& background) {
  if (background.rising) return {};
  const bool ticks = profile.even_steps >= 6 && profile.even_steps == profile.rises &&
                     profile.rises + profile.falls + 1 == profile.rows;
  if (ticks || is_counter(profile)) return "counts the rows";
  return profile.keeps_rising() && profile.rises >= 50 ? "keeps rising" : "";
}

// As a spreadsheet's day numbers, or seconds since 1970, beside ordinary samples. A spectrum's peak varies more.
bool is_vast(const Profile& profile, const Background& background) {
  return background.largest > 0 && profile.least > 1000 * background.largest && profile.most < 2 * profile.least;
}

// Why a column does not look like the other samples; empty if it does.
std::string_view sample_oddity(const Profile& profile, const Background& background, bool like_archive) {
  const bool whole = profile.wholes == profile.rows;
  if (!background.rising) {
    if (is_counter(profile)) return "counts the rows";
    if (profile.keeps_rising() && profile.rises >= 8) return "keeps rising";
    if (whole && profile.falls == 0 && profile.rises >= 3 && profile.comes_in_runs()) return "counts runs of rows";
  }
  if (whole && background.fractional && profile.rows >= 6 && profile.distinct > (like_archive ? 2 : 1)) {
    return "holds only whole numbers, unlike the other samples";
  }
  const double margin = whole && profile.is_unique() && profile.rows >= 8 && !like_archive ? 2 : 50;
  const bool huge = profile.least > 1e6 || (!like_archive && is_vast(profile, background));
  if (background.largest > 0 && profile.least > margin * background.largest && (whole || huge)) {
    return "is far larger than the other samples";
  }
  return {};
}

// A column behind another stray, such as a time after a weight, needs stronger signs.
std::string_view inner_oddity(const Profile& profile, const Background& background) {
  if (!background.rising && profile.rows >= 8 && is_counter(profile)) return "counts the rows";
  return is_vast(profile, background) ? "is far larger than the other samples" : "";
}

// As 1, 2, 3 or 1, 1, 2, 2, which may start again at the end, or most of the numbers from 1 on in any order.
bool holds_serial_numbers(const Probe& probe, std::size_t column, const Profile& profile) {
  constexpr std::size_t kFewestShuffled = 12;
  if (profile.fractions > 0 || (profile.least != 0 && profile.least != 1) || 4 * profile.gaps > profile.rows)
    return false;
  if (profile.is_unique() && profile.rows >= kFewestShuffled && profile.most <= 2.0 * static_cast<double>(profile.rows))
    return true;
  double last = profile.least - 1;
  for (const Row& row : probe.rows) {
    const double number = parse_number(row[column], probe.decimal_mark).value_or(last + 1);
    const bool restarts = last == profile.most && number == profile.least;
    if (number != last && number != last + 1 && !restarts) return false;
    last = number;
  }
  return profile.distinct >= 3;
}

// With no header to name it, the first column of samples may number the rows, unless the next is as small and whole.
bool leads_with_ids(const Table& table, const std::vector<std::size_t>& samples, const Profile& profile) {
  if (table.layout.header || table.layout.row_per_sample || table.options.expected) return false;
  const Profile next = profile_of(table.probe, samples[1]);
  const bool is_unlike = next.fractions > 0 || next.least < 0 || next.most > 4 * (profile.most + 1);
  return is_unlike && holds_serial_numbers(table.probe, samples[0], profile);
}

std::vector<std::size_t> suspects_among(const Table& table, const std::vector<std::size_t>& samples) {
  constexpr std::size_t kFewestWithInner = 12;
  if (table.layout.row_per_sample) return table.outer_samples();
  std::vector<std::size_t> suspects{samples.front(), samples.back()};
  if (table.probe.like_archive || samples.size() < kFewestWithInner) return suspects;
  for (const std::size_t depth : {1U, 2U}) {
    suspects.push_back(samples[depth]);
    suspects.push_back(samples[samples.size() - 1 - depth]);
  }
  return suspects;
}

// As "age" before "t1", "t2" and "t3".
void note_odd_names(const Table& table, const std::vector<std::size_t>& samples) {
  const auto is_numbered = [&](std::size_t column) {
    return std::ranges::any_of(table.layout.columns[column].name, is_digit);
  };
  if (table.layout.row_per_sample || 4 * std::ranges::count_if(samples, is_numbered) < 3 * std::ssize(samples)) return;
  for (const std::size_t column : table.outer_samples()) {
    if (!is_numbered(column))
      table.decide(column, ColumnRole::kSample, "is read as a sample; --ignore-columns leaves it out");
  }
}

}  // namespace

std::vector<std::size_t> set_aside_by_name(const Table& table) {
  std::vector<std::size_t> ids;
  for (const std::size_t column : table.outer_samples()) {
    const std::string& name = table.layout.columns[column].name;
    const NameHint hint = table.layout.keep_columns ? NameHint::kNone : hint_of(name);
    if (name.empty()) {
      set_aside_nameless(table, column);
    } else if (hint == NameHint::kTime && table.layout.row_per_sample && !table.find(ColumnRole::kTime)) {
      table.decide(column, ColumnRole::kTime, "holds the times");
    } else if (hint == NameHint::kTime || hint == NameHint::kRemark) {
      table.decide(column, ColumnRole::kIgnored, "is left out, as its name suggests times or remarks");
    } else if (hint == NameHint::kLabel || (hint == NameHint::kPerhapsLabel && lower_case(name).ends_with("id"))) {
      table.decide(column, ColumnRole::kIgnored, "is left out, as its name suggests more labels");
    } else if (hint == NameHint::kId && may_be_ids(profile_of(table.probe, column))) {
      table.decide(column, ColumnRole::kIgnored, "is left out, as its name suggests ids");
      ids.push_back(column);
    }
  }
  return ids;
}

void use_repeating_ids(const Table& table, std::vector<std::size_t> ids) {
  const auto profile = [&](std::size_t column) { return profile_of(table.probe, column); };
  std::erase_if(ids, [&](std::size_t column) {
    const bool repeats = table.layout.row_per_sample ? profile(column).comes_in_runs() : profile(column).repeats();
    return table.role(column) != ColumnRole::kIgnored || !repeats || profile(column).gaps > 0;
  });
  std::ranges::sort(ids, {}, [&](std::size_t column) { return std::pair(profile(column).changes, column); });
  if (!ids.empty() && table.layout.row_per_sample && !table.find(ColumnRole::kRecording)) {
    table.decide(ids.back(), ColumnRole::kRecording, "names the recordings");
    ids.pop_back();
  }
  // As "activity_id" beside "activity", ids may only repeat the labels.
  const auto label = table.find(ColumnRole::kLabel);
  const Profile labels = label ? profile(*label) : Profile();
  std::erase_if(ids, [&](std::size_t column) {
    const Profile own = profile(column);
    return own.distinct < 2 || (own.distinct == labels.distinct && own.changes == labels.changes);
  });
  if (!ids.empty() && !table.find(ColumnRole::kGroup)) {
    table.decide(ids.front(), ColumnRole::kGroup, "names groups, which validation keeps together");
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
  note_odd_names(table, samples);
  const Background background = background_of(table.probe, samples);
  for (const std::size_t column : suspects_among(table, samples)) {
    // Of two columns, each is the other's background.
    const Background others =
        samples.size() > 2 ? background : background_of(table.probe, {column, samples[0] + samples[1] - column});
    const Profile profile = profile_of(table.probe, column);
    if (profile.distinct < 2 || profile.words > 0) continue;
    const bool is_outermost = column == samples.front() || column == samples.back();
    std::string_view why = table.layout.row_per_sample ? channel_oddity(profile, others)
                           : is_outermost              ? sample_oddity(profile, others, table.probe.like_archive)
                                                       : inner_oddity(profile, others);
    if (why.empty() && column == samples.front() && leads_with_ids(table, samples, profile)) why = "numbers the rows";
    if (why.empty()) continue;
    table.fail(
        "{} {}, so it may hold ids or times; give --ignore-columns {}, another role such as "
        "--label-column, or --keep-columns if it holds samples",
        table.probe.describe(column), why, column + 1);
  }
}

}  // namespace evopulse
