// Programs as Graphviz draws them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <evopulse/dataset.hpp>
#include <evopulse/np/model.hpp>

#include "host/report/page.hpp"

namespace evopulse::report {

// One program, and what its model knows of it.
struct ProgramView {
  const np::Program* program = nullptr;
  std::span<const float> credit{};
  std::span<const np::Channel> channels{};
  std::size_t sources = 1;    // the signals' own channels
  std::vector<int> tapped{};  // the nodes that the read-out weighs
  std::string title{};
};

// The model's programs by importance: first the one of each class whose best node has the most credit, then each
// class's second, and so on.
std::vector<ProgramView> ranked_programs(const np::Model& model);

std::size_t count_arcs(const np::Program& program);

// Such as "#cfe3f2".
std::string credit_colour(double credit);

// With `titled`, each program is a cluster under its title.
std::string dot_of(std::span<const ProgramView> programs, bool titled);

// Lays out Graphviz source. Calls from several threads take turns.
std::string svg_from_dot(const std::string& dot);

// Signals of each class, and the ranges that the first few of `programs` read of them.
Section examples_section(const np::Model& model, std::span<const ProgramView> programs, const Dataset& training);

}  // namespace evopulse::report
