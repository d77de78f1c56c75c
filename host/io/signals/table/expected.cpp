#include <algorithm>
#include <map>

#include "host/io/signals/cells.hpp"
#include "host/io/signals/table/table.hpp"

namespace evopulse {
namespace {

// Each name's columns, since a header may use a name twice.
using ColumnsByName = std::multimap<std::string, std::size_t>;

ColumnsByName samples_by_name(const Table& table) {
  ColumnsByName columns;
  for (const std::size_t column : table.all(ColumnRole::kSample)) {
    columns.emplace(lower_case(table.layout.columns[column].name), column);
  }
  return columns;
}

std::optional<std::size_t> take_column(ColumnsByName& columns, const std::string& name) {
  const auto [found, end] = columns.equal_range(lower_case(name));
  if (found == end) return std::nullopt;
  return columns.extract(found).mapped();
}

void carry_role(const Table& table, std::size_t column, ColumnRole role) {
  if (role == ColumnRole::kSample || table.role(column) != ColumnRole::kSample) return;
  table.role(column) = table.find(role) ? ColumnRole::kIgnored : role;
}

// The column that stands where the training file had its labels.
std::optional<std::size_t> place_of_labels(const Table& table) {
  const std::vector<Column>& trained = table.options.expected->layout.columns;
  const auto label = std::ranges::find(trained, ColumnRole::kLabel, &Column::role);
  if (label == trained.end()) return std::nullopt;
  const bool leads = label < std::ranges::find(trained, ColumnRole::kSample, &Column::role);
  const std::size_t width = table.layout.columns.size();
  const std::size_t place = leads ? label - trained.begin() : width - (trained.end() - label);
  return place < width && table.role(place) == ColumnRole::kSample ? std::optional(place) : std::nullopt;
}

std::size_t known_labels(const Table& table, std::size_t column) {
  return std::ranges::count_if(table.probe.rows, [&](const Row& row) {
    return find_class(table.options.expected->classes, row[column]).has_value();
  });
}

// Labels that training never saw, or that are left blank.
void find_unknown_labels(const Table& table, std::size_t column, bool any_length, bool fractional) {
  const Profile profile = profile_of(table.probe, column);
  const bool stands_apart = profile.is_discrete() && (profile.is_text() || fractional);
  const bool like_ids = profile.is_unique() && profile.rows >= 5;
  const bool beyond_chance = !any_length || profile.is_text() || profile.rows > 2;
  if (profile.gaps == profile.rows || (stands_apart && beyond_chance && !like_ids)) {
    return table.decide(column, ColumnRole::kLabel, "holds the labels");
  }
  const bool doubtful = stands_apart || (profile.is_discrete() && known_labels(table, column) > 0);
  if (any_length && doubtful && !profile.is_text()) {
    table.fail("{} may hold labels or samples; give --label-column {} or --label-column none",
               table.probe.describe(column), column + 1);
  }
}

// Only its values can tell a column of labels from one more sample.
void find_expected_label(const Table& table) {
  const Schema& expected = *table.options.expected;
  const std::vector<std::size_t> samples = table.all(ColumnRole::kSample);
  if (samples.size() < 2) return;
  const std::size_t wanted = table.layout.row_per_sample ? expected.channels : expected.length;
  const bool to_spare = samples.size() != wanted;
  const bool fractional = background_of(table.probe, samples).fractional;
  const auto place = place_of_labels(table);
  std::vector<std::size_t> candidates{place.value_or(samples.front())};
  if (wanted == 0 ? !place : to_spare) candidates.insert(candidates.end(), {samples.front(), samples.back()});
  for (const std::size_t column : candidates) {
    const Profile profile = profile_of(table.probe, column);
    const std::size_t known = known_labels(table, column);
    const bool mostly_known = 2 * known >= profile.rows && profile.is_discrete() && (to_spare || fractional);
    if (known < profile.rows && !mostly_known) continue;
    if (!to_spare) {
      table.fail(
          "{} looks like labels, which leaves {} samples, but the training signals have {}; give --label-column none "
          "if it is a sample",
          table.probe.describe(column), wanted - 1, wanted);
    }
    table.role(column) = ColumnRole::kLabel;
    return;
  }
  if (to_spare) find_unknown_labels(table, candidates.front(), wanted == 0, fractional);
}

}  // namespace

bool shares_names(const Table& table) {
  const auto& expected = table.options.expected;
  if (!expected || !expected->layout.header || !table.layout.header) return false;
  const ColumnsByName columns = samples_by_name(table);
  bool shared = false;
  for (const Column& column : expected->layout.columns) {
    // A header that only numbers its columns says nothing about them.
    if (column.role != ColumnRole::kSample && parse_number(column.name)) return false;
    shared = shared || (column.role == ColumnRole::kSample && columns.contains(lower_case(column.name)));
  }
  return shared;
}

std::vector<std::size_t> take_roles_by_name(const Table& table) {
  ColumnsByName columns = samples_by_name(table);
  std::vector<std::size_t> samples;
  for (const Column& trained : table.options.expected->layout.columns) {
    const auto column = take_column(columns, trained.name);
    if (column) carry_role(table, *column, trained.role);
    if (column && trained.role == ColumnRole::kSample) samples.push_back(*column);
  }
  return samples;
}

void take_roles_by_place(const Table& table) {
  if (table.seeks_labels()) find_expected_label(table);
  std::vector<Column> trained = table.options.expected->layout.columns;
  std::erase_if(trained, [](const Column& column) { return column.role == ColumnRole::kLabel; });
  const auto label = table.find(ColumnRole::kLabel);
  if (trained.size() + (label ? 1 : 0) != table.layout.columns.size()) return;
  for (std::size_t index = 0; index < trained.size(); ++index) {
    if (trained[index].role == ColumnRole::kSample) continue;
    const std::size_t column = index + (label && index >= *label ? 1 : 0);
    // Where training had ids, a longer signal would have one more sample.
    const Profile profile = profile_of(table.probe, column);
    if (profile.fractions == 0 || profile.falls == 0 || table.layout.row_per_sample) {
      carry_role(table, column, trained[index].role);
    }
  }
}

std::vector<std::size_t> samples_in_training_order(const Table& table) {
  const Schema& expected = *table.options.expected;
  const Probe& probe = table.probe;
  const bool any_length = expected.length == 0 && !table.layout.row_per_sample;
  ColumnsByName columns = samples_by_name(table);
  std::vector<std::size_t> order;
  std::optional<std::string> missing;
  for (const Column& trained : expected.layout.columns) {
    if (trained.role != ColumnRole::kSample) continue;
    const auto column = take_column(columns, trained.name);
    if (!column && !missing) missing = trained.name;
    if (missing && (column || !any_length)) {
      probe.source.fail(probe.header_line, "the training file's column {} is missing", cited(*missing));
    }
    if (column) order.push_back(*column);
  }
  const std::size_t matched = order.size();
  for (const auto& [name, column] : columns) order.push_back(column);
  std::ranges::sort(std::span(order).subspan(matched));
  if (order.size() > matched && (!any_length || missing || order[matched] < order[matched - 1])) {
    probe.source.fail(probe.header_line,
                      "{} was not in the training file; name it with --label-column or "
                      "--ignore-columns",
                      probe.describe(order[matched]));
  }
  return order;
}

}  // namespace evopulse
