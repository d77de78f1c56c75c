#include <fmt/format.h>

#include <algorithm>

#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

constexpr std::int64_t kMostBins = 160;
constexpr std::size_t kFewestColumns = 10;
constexpr std::size_t kMostColumns = 200;

std::int64_t highest_score(std::span<const Summary> summaries) {
  std::int64_t highest = 0;
  for (const Summary& summary : summaries) {
    for (const Run& run : summary.runs) {
      for (const Generation& row : run.history.rows) {
        if (!row.histogram.empty()) highest = std::max(highest, row.histogram.back().score);
      }
    }
  }
  return highest;
}

// The mean over the repeats. As in the curves, a run that stopped early keeps its last generation.
Histogram mean_histogram(const Summary& summary, std::int64_t bin_width, std::size_t bins, std::size_t most_columns) {
  const History& longest = longest_history(summary);
  Histogram histogram{settings_text(summary.settings)};
  for (const std::size_t step : spread_indices(longest.rows.size(), most_columns)) {
    histogram.generations.push_back(longest.rows[step].values[0]);
    std::vector<double>& counts = histogram.counts.emplace_back(bins);
    for (const Run& run : summary.runs) {
      const std::vector<Generation>& rows = run.history.rows;
      if (rows.empty()) continue;
      for (const auto& [score, count] : rows[std::min(step, rows.size() - 1)].histogram) {
        counts[score / bin_width] += static_cast<double>(count);
      }
    }
    for (double& count : counts) count /= static_cast<double>(summary.runs.size());
  }
  return histogram;
}

}  // namespace

Section histograms_section(std::span<const Summary> summaries, std::size_t numbers) {
  const std::int64_t highest = highest_score(summaries);
  Histograms block{.bin_width = (highest / kMostBins) + 1};
  const std::size_t bins = (highest / block.bin_width) + 1;
  const std::size_t columns = std::max(numbers / std::max<std::size_t>(bins, 32), kFewestColumns);
  const std::vector<std::size_t> drawn = spread_indices(summaries.size(), columns / kFewestColumns);
  const std::size_t most_columns = std::min(columns / drawn.size(), kMostColumns);
  bool is_thinned = false;
  for (const std::size_t index : drawn) {
    is_thinned |= longest_history(summaries[index]).rows.size() > most_columns;
    block.settings.push_back(mean_histogram(summaries[index], block.bin_width, bins, most_columns));
  }
  std::string note = "How many ants had each score";
  note += summaries[0].runs.size() > 1 ? ", on average over the repeats. " : ". ";
  if (drawn.size() < summaries.size())
    note += fmt::format("{} of {}. ", drawn.size(), counted(summaries.size(), "setting"));
  if (is_thinned) note += fmt::format("A map shows {}; histogram.csv has all.", counted(most_columns, "generation"));
  return {"Scores", note, std::move(block)};
}

}  // namespace evopulse::report
