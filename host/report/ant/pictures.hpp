// A walk and a circuit as SVG. picture.css styles them, and web/replay.js animates them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/trail.hpp>

namespace evopulse::report {

// SVG elements that fill a box of this size.
struct Drawing {
  double width = 0;
  double height = 0;
  std::string elements;
};

// A whole SVG document, with its style.
std::string svg_of(const Drawing& drawing, std::string_view description);

// The cells with food. If there are more than `most`, only those nearest to the walk.
std::vector<int> food_near(const ant::Trail& trail, const ant::Walk& walk, std::size_t most);

// One unit is one cell. The paths "track" and "eaten" have a piece for each move and each meal, split by spaces.
Drawing draw_walk(const ant::Trail& trail, const ant::Walk& walk, std::span<const int> food);

// The circuit's cells are numbered: the senses, the hidden units, then the outputs. A cell and the links that leave it
// have its number as `data-cell`.
Drawing draw_circuit(const ant::Ant& ant);

// Such as "john-muir: 81 of 89 eaten in 200 steps".
std::string walk_caption(const ant::Trail& trail, const ant::Walk& walk);

}  // namespace evopulse::report
