#include "host/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace evopulse::cli {
namespace {

bool bar_is_drawn = false;

std::string latest_news(const Study& study) {
  if (study.runs.size() > 1) return fmt::format("{} runs", study.runs.size());
  const History& history = study.runs.front().history;
  const std::vector<double>& row = history.rows.back().values;
  return fmt::format("generation {}, {} {:.4g}", row.front(), study.measure, row[history.index_of(study.measure)]);
}

}  // namespace

void ProgressBar::show(const Study& study, double share) {
  constexpr int kWidth = 20;
  if (first_share_ < 0 || share < first_share_) {
    since_start_ = {};
    first_share_ = share;
  }
  if (share >= 1) return clear_progress();
  if (since_drawn_.seconds() < 0.1 || share <= first_share_ || isatty(STDERR_FILENO) == 0) return;
  since_drawn_ = {};
  const auto left = static_cast<long>(since_start_.seconds() * (1 - share) / (share - first_share_));
  fmt::print(stderr, "\r[{:{}}] {:3.0f}% {}:{:02} left, {}\x1b[K", std::string(static_cast<int>(share * kWidth), '#'),
             kWidth, 100 * share, left / 60, left % 60, latest_news(study));
  bar_is_drawn = true;
}

void clear_progress() {
  if (std::exchange(bar_is_drawn, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace evopulse::cli
