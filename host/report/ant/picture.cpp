// The walks beside the circuit, as one SVG document.
#include <fmt/format.h>

#include <algorithm>

#include <evopulse/report.hpp>

#include "host/report/ant/pictures.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

constexpr std::string_view kPictureStyle =
#include "embedded/report/picture.css"
    ;

constexpr double kMargin = 16;
constexpr double kCaptionHeight = 28;
constexpr double kPanelHeight = 480;
constexpr std::size_t kMostFoodInPicture = 100'000;

// Fits a drawing into a panel whose top left corner, with the caption, is at (x, y).
std::string panel(const Drawing& drawing, std::string_view caption, double x, double y, double width) {
  const double scale = std::min(width / drawing.width, kPanelHeight / drawing.height);
  return fmt::format(R"svg(<text class="caption" x="{}" y="{}">{}</text>)svg"
                     R"svg(<g transform="translate({} {}) scale({:.6g})">{}</g>)svg",
                     x, y + 16, xml_escaped(caption), x, y + kCaptionHeight, scale, drawing.elements);
}

}  // namespace

std::string svg_of(const Drawing& drawing, std::string_view description) {
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" class="evopulse-ant" role="img" aria-label="{0}" )svg"
      R"svg(width="{1}" height="{2}" viewBox="0 0 {1} {2}"><style>{3}</style>{4}</svg>)svg"
      "\n",
      xml_escaped(description), drawing.width, drawing.height, kPictureStyle, drawing.elements);
}

std::string ant_svg(const ant::Ant& ant, std::span<const ant::Trail> trails) {
  const Drawing circuit = draw_circuit(ant);
  const double circuit_x = kMargin + (trails.empty() ? 0 : kPanelHeight + (2 * kMargin));
  std::string elements = R"svg(<rect class="paper" width="100%" height="100%" rx="8"/>)svg";
  elements += panel(circuit, "The circuit: " + counted(ant.hidden, "hidden unit"), circuit_x, kMargin, circuit.width);
  double y = kMargin;
  for (const ant::Trail& trail : trails) {
    const ant::Walk walk = ant::walk(ant, trail);
    const std::vector<int> food = food_near(trail, walk, kMostFoodInPicture / trails.size());
    const bool is_whole = std::ssize(food) == trail.food_count();
    const std::string caption = walk_caption(trail, walk) + (is_whole ? "" : " (distant food hidden)");
    elements += panel(draw_walk(trail, walk, food), caption, kMargin, y, kPanelHeight);
    y += kCaptionHeight + kPanelHeight + kMargin;
  }
  const double height = std::max(y, kCaptionHeight + kPanelHeight + (2 * kMargin));
  return svg_of({circuit_x + circuit.width + kMargin, height, std::move(elements)}, "An ant's walk and circuit");
}

}  // namespace evopulse::report
