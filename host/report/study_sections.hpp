// The parts of a page that any study has, whatever its workload.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/study.hpp>

#include "host/report/page.hpp"

namespace evopulse::report {

// How many numbers a page's curves may hold in all. Results, histograms and tables get shares of it as well.
inline constexpr std::size_t kPageNumbers = 80'000;

// One column's mean over the repeats, by generation.
Series curve_of(const Summary& summary, const std::string& column, std::string name, std::size_t most_points);

// The history of the repeat that ran longest.
const History& longest_history(const Summary& summary);

// Each column of the history by generation, with a curve for each setting.
Section curves_section(std::span<const Summary> summaries, std::size_t numbers);

// Each result against one of the swept options.
Section results_section(std::span<const Summary> summaries, std::size_t option, std::size_t numbers);

// How many ants had each score, by generation.
Section histograms_section(std::span<const Summary> summaries, std::size_t numbers);

// The results, the curves and, as far as the study has them, the charts of a sweep and the histograms.
std::vector<Section> study_sections(const Study& study, std::size_t numbers = kPageNumbers);

// The settings that all runs share, and the backend.
Section settings_section(const Study& study);

// Such as "300 runs of 3 settings · cpu (AVX2, 16 threads) · 2.1 s".
std::string study_line(const Study& study);

// A page that starts with the study's sections, goes on with `own` and ends with the settings.
std::string study_page(std::string title, const Study& study, std::vector<Section> own);

// The first run with the most of a result. Null if no run has a best individual.
const Run* best_run(const Study& study, std::string_view result);

// A sentence that says which run of a sweep this is; empty for a single run.
std::string which_run(const Study& study, const Run& run, std::string_view result);

}  // namespace evopulse::report
