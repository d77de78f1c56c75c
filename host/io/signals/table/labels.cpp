#include <algorithm>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

[[noreturn]] void fail_between(const Table& table, std::size_t one, std::size_t other) {
  const Probe& probe = table.probe;
  table.fail("{} or {} could hold the labels; choose with --label-column", probe.describe(one), probe.describe(other));
}

void decide_label(const Table& table, std::size_t column) {
  table.role(column) = ColumnRole::kLabel;
  // A first column of labels with no header is what everybody expects.
  if (column > 0 || table.layout.header) table.decide(column, ColumnRole::kLabel, "holds the labels");
  if (const Profile profile = profile_of(table.probe, column); profile.is_unique() && profile.rows >= 5) {
    table.decide(column, ColumnRole::kLabel,
                 "is read as labels, though no two rows share one; --ignore-columns leaves it out if it holds ids");
  }
}

// As "t0" beside "t1", or "x" beside "y".
bool is_named_like_samples(const Table& table, std::size_t column) {
  const auto stem = [&](std::size_t index) {
    const std::string& name = table.layout.columns[index].name;
    return lower_case(is_one_of(lower_case(name), "x y z") ? "x" : name.substr(0, name.find_first_of("0123456789")));
  };
  const std::size_t neighbour = column > 0 && table.role(column - 1) == ColumnRole::kSample ? column - 1 : column + 1;
  return table.layout.header && neighbour < table.layout.columns.size() && stem(column) == stem(neighbour);
}

std::optional<std::size_t> text_label(const Table& table) {
  std::vector<std::size_t> repeating;
  std::vector<std::size_t> unique;
  for (const std::size_t column : table.outer_samples()) {
    const Profile profile = profile_of(table.probe, column);
    if (!profile.is_text() || profile.is_clock()) continue;
    if (!profile.is_unique()) repeating.push_back(column);
    if (profile.is_unique() && profile.rows < 5) unique.push_back(column);
  }
  const std::vector<std::size_t>& found = repeating.empty() ? unique : repeating;
  // Many columns of text are samples with some fault, which reading them will name.
  if (found.empty() || found.size() > 3) return std::nullopt;
  if (found.size() > 1) fail_between(table, found[0], found[1]);
  return found.front();
}

// The first column or the last; or the second, after ids.
std::optional<std::size_t> numeric_label(const Table& table) {
  std::vector<std::size_t> columns = table.all(ColumnRole::kSample);
  if (columns.size() < 2) return std::nullopt;
  const Background background = background_of(table.probe, columns);
  const auto could_be = [&](std::size_t column, const Profile& profile) {
    if (!profile.is_discrete() || profile.distinct > kMaxClasses) return false;
    if (table.layout.row_per_sample && !profile.comes_in_runs()) return false;
    return background.fractional || !is_named_like_samples(table, column);
  };
  const Profile first = profile_of(table.probe, columns[0]);
  const Profile second = profile_of(table.probe, columns[1]);
  const Profile last = profile_of(table.probe, columns.back());
  const bool first_could = could_be(columns[0], first);
  const bool last_could = could_be(columns.back(), last) && (last.repeats() || background.fractional);
  const bool first_is_id = first.rows >= 4 && first.is_unique() && first.is_discrete();
  if (first_is_id && columns.size() > 2 && second.repeats() && second.distinct > 1 && could_be(columns[1], second) &&
      (background.fractional || first.counts())) {
    return columns[1];
  }
  if (!first_could) return last_could ? std::optional(columns.back()) : std::nullopt;
  if (!last_could || last.distinct == 1 || columns.size() == 2) return columns[0];
  if (background.fractional ? first_is_id : !first.repeats()) return columns.back();
  if (table.probe.like_archive || last.rows < 4) return columns[0];
  if (!background.fractional && first.distinct > 1 && first.distinct <= last.distinct) return columns[0];
  fail_between(table, columns[0], columns.back());
}

}  // namespace

void find_label_by_name(const Table& table) {
  if (!table.layout.header || table.find(ColumnRole::kLabel)) return;
  if (const auto column = table.probe.declared_label; column && table.role(*column) == ColumnRole::kSample) {
    table.role(*column) = ColumnRole::kLabel;
    return;
  }
  for (const NameHint hint : {NameHint::kLabel, NameHint::kPerhapsLabel}) {
    std::vector<std::size_t> named = table.outer_samples();
    std::erase_if(named, [&](std::size_t column) {
      if (hint_of(table.layout.columns[column].name) != hint) return true;
      if (hint == NameHint::kLabel) return false;
      const Profile profile = profile_of(table.probe, column);
      if (profile.gaps == profile.rows) return is_named_like_samples(table, column);
      return !profile.is_discrete() || (is_named_like_samples(table, column) && !profile.is_text());
    });
    if (named.size() > 1) fail_between(table, named[0], named[1]);
    if (named.empty()) continue;
    const Profile profile = profile_of(table.probe, named.front());
    if (profile.fractions > 0 && !profile.repeats() && profile.rows >= 5) {
      table.fail(
          "{} holds regression targets, not classes; "
          "--ignore-columns {} reads the signals alone",
          table.probe.describe(named.front()), named.front() + 1);
    }
    table.role(named.front()) = ColumnRole::kLabel;
    return;
  }
}

void find_label_by_content(const Table& table) {
  if (const auto column = text_label(table)) return decide_label(table, *column);
  set_aside_text(table);
  if (const auto column = numeric_label(table)) return decide_label(table, *column);
  table.layout.notes.emplace_back("no column looks like labels; --label-column names one");
}

}  // namespace evopulse
