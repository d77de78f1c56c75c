// Pictures of runs, ants and programs. Each is the text of one file that works offline. See docs/reports.md.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/trail.hpp>
#include <evopulse/dataset.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/np/program.hpp>
#include <evopulse/study.hpp>

namespace evopulse::report {

// HTML pages for a run or a sweep: its curves and settings, and its best ant or model. Each stays under 5 MB, and
// says where it left something out to do so.
std::string ant_page(const Study& study, std::span<const ant::Trail> trails);

// With `training`, the page also shows signals of each class, and what the programs read of them.
std::string np_page(const Study& study, const Dataset* training = nullptr);

std::string reproduction_page(const Reproduction& reproduction);

// SVG: the walk on each trail, beside the circuit. With no trails, the circuit alone.
std::string ant_svg(const ant::Ant& ant, std::span<const ant::Trail> trails = {});

// The walk as lines for a terminal, with or without ANSI colours.
std::string walk_text(const ant::Trail& trail, const ant::Walk& walk, bool coloured = false);

// Graphviz source. `credit` is empty, or from 0 to 1 for each node.
std::string program_dot(const np::Program& program, std::span<const float> credit = {});
std::string program_svg(const np::Program& program, std::span<const float> credit = {});

// One graph with a cluster for each program, the most important first.
std::string model_dot(const np::Model& model);
std::string model_svg(const np::Model& model, std::size_t most_programs = 6);

}  // namespace evopulse::report
