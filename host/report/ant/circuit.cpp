// The circuit is all but fully connected, so it has a fixed plan: senses, a ring of hidden units, outputs.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <tuple>

#include "host/report/ant/pictures.hpp"

namespace evopulse::report {
namespace {

using Point = std::complex<double>;

constexpr double kCircuitWidth = 560;
constexpr double kCircuitHeight = 480;
constexpr Point kCentre{kCircuitWidth / 2, 225};
constexpr std::size_t kMostLinks = 120;

struct Cell {
  std::string name;
  Point at;
  double radius;
};

struct Link {
  int from;  // cells
  int to;
  double weight;
};

std::vector<Cell> cells_of(int hidden) {
  constexpr double kSide = 244;
  constexpr double kEndRadius = 29;
  std::vector<Cell> cells{{"food", kCentre + Point(-kSide, -75), kEndRadius},
                          {"no food", kCentre + Point(-kSide, 75), kEndRadius}};
  const double ring = hidden <= 8 ? 135 : 180;
  const double radius = std::min(19.0, 2.6 * ring / std::max(hidden, 1));
  for (int unit = 0; unit < hidden; ++unit) {
    const double angle = std::numbers::pi * ((2.0 * unit / hidden) - 0.5);
    cells.push_back({std::to_string(unit + 1), kCentre + std::polar(ring, angle), radius});
  }
  double y = -140;
  for (const char* output : {"right", "left", "forward"}) {
    cells.push_back({output, kCentre + Point(kSide, y), kEndRadius});
    y += 140;
  }
  return cells;
}

// The weakest first, so that strong links lie on top.
std::vector<Link> links_of(const ant::Ant& ant) {
  std::vector<Link> links;
  for (int source = 0; source < ant::source_count(ant.hidden); ++source) {
    for (int unit = 0; unit < ant::unit_count(ant.hidden); ++unit) {
      const int weight = ant.weight(source, unit);
      if (weight != 0) links.push_back({source, ant::kSenses + unit, static_cast<double>(weight) / ant::kOne});
    }
  }
  std::ranges::sort(links, {}, [](const Link& link) { return std::tuple(std::abs(link.weight), link.from, link.to); });
  return links;
}

std::string point_text(Point point) { return fmt::format("{:.1f},{:.1f}", point.real(), point.imag()); }

Point rim_towards(const Cell& cell, Point target, double gap = 0) {
  return cell.at + std::polar(cell.radius + gap, std::arg(target - cell.at));
}

// Links bow to one side, which parts the two between a pair of units. A unit's link to itself loops outwards.
std::string link_path(const Cell& from, const Cell& to) {
  constexpr double kArrowGap = 7;
  Point first = from.at + ((to.at - from.at) * Point(0.35, -0.08));
  Point second = from.at + ((to.at - from.at) * Point(0.65, -0.08));
  if (&from == &to) {
    const double outwards = std::arg(from.at - kCentre);
    first = from.at + std::polar(from.radius + 38, outwards - 0.55);
    second = from.at + std::polar(from.radius + 38, outwards + 0.55);
  }
  return fmt::format("M{}C{} {} {}", point_text(rim_towards(from, first)), point_text(first), point_text(second),
                     point_text(rim_towards(to, second, kArrowGap)));
}

std::string link_element(const Link& link, const std::vector<Cell>& cells) {
  const double strength = std::abs(link.weight);
  return fmt::format(R"svg(<path class="link {0}" data-cell="{1}" d="{2}" stroke-width="{3:.1f}" opacity="{4:.2f}" )svg"
                     R"svg(marker-end="url(#evopulse-{0})"><title>{5} → {6}: {7:+.3f}</title></path>)svg",
                     link.weight > 0 ? "excites" : "inhibits", link.from, link_path(cells[link.from], cells[link.to]),
                     0.5 + (2 * strength), 0.2 + (0.65 * strength * strength), cells[link.from].name,
                     cells[link.to].name, link.weight);
}

std::string cell_element(const Cell& cell, std::size_t number) {
  return fmt::format(R"svg(<g class="cell" data-cell="{}" transform="translate({})"><circle r="{:.1f}"/>)svg"
                     R"svg(<text dy=".35em" font-size="{:.1f}">{}</text></g>)svg",
                     number, point_text(cell.at), cell.radius, std::min(13.0, 1.1 * cell.radius), cell.name);
}

constexpr std::string_view kLinkEnds =
    R"svg(<marker id="evopulse-excites" markerUnits="userSpaceOnUse" overflow="visible" orient="auto">)svg"
    R"svg(<path class="excites end" d="M-1,-4L7,0L-1,4z"/></marker>)svg"
    R"svg(<marker id="evopulse-inhibits" markerUnits="userSpaceOnUse" overflow="visible" orient="auto">)svg"
    R"svg(<circle class="inhibits end" cx="3" r="3.5"/></marker>)svg";

std::string circuit_key(std::size_t drawn, std::size_t links) {
  return fmt::format(
      R"svg(<g transform="translate(110 466)" font-size="13">)svg"
      R"svg(<path class="excites" d="M0,0h24" stroke-width="2" marker-end="url(#evopulse-excites)"/>)svg"
      R"svg(<path class="inhibits" d="M105,0h24" stroke-width="2" marker-end="url(#evopulse-inhibits)"/>)svg"
      R"svg(<text x="38" y="4">excites</text><text x="143" y="4">inhibits</text><text x="215" y="4">{}</text></g>)svg",
      drawn < links ? fmt::format("the strongest {} of {} links", drawn, links) : "thicker is stronger");
}

}  // namespace

Drawing draw_circuit(const ant::Ant& ant) {
  const std::vector<Cell> cells = cells_of(ant.hidden);
  const std::vector<Link> links = links_of(ant);
  const auto drawn = std::span(links).last(std::min(links.size(), kMostLinks));
  std::string elements(kLinkEnds);
  for (const Link& link : drawn) elements += link_element(link, cells);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) elements += cell_element(cells[cell], cell);
  return {kCircuitWidth, kCircuitHeight, elements + circuit_key(drawn.size(), links.size())};
}

}  // namespace evopulse::report
