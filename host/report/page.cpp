#include "host/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include <evopulse/backend.hpp>

#include "host/io/json.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

constexpr std::string_view kFrame =
#include "embedded/report/page.html"
    ;
constexpr char kStyle[] =
#include "embedded/report/page.css"
    ;
constexpr char kChartLibrary[] =
#include "embedded/report/chart.min.js"
    ;
// clang-format off
constexpr char kScript[] =
#include "embedded/report/elements.js"
#include "embedded/report/charts.js"
#include "embedded/report/heatmaps.js"
#include "embedded/report/programs.js"
#include "embedded/report/replay.js"
#include "embedded/report/page.js"
    ;
// clang-format on

// Six significant digits keep the page small, and whole numbers stay exact.
Json page_json(double number) {
  if (!std::isfinite(number)) return nullptr;
  if (number == std::floor(number))
    return std::abs(number) < 0x1p53 ? Json(static_cast<std::int64_t>(number)) : Json(number);
  const double scale = std::pow(10.0, std::clamp(5 - std::floor(std::log10(std::abs(number))), 0.0, 300.0));
  return std::round(number * scale) / scale;
}

template <class Plain>
  requires std::is_integral_v<Plain> || std::is_convertible_v<Plain, std::string_view>
Json page_json(const Plain& value) {
  return value;
}

template <class Item>
Json page_json(const std::vector<Item>& items);

// Pairs of a key and its value.
template <class Member, class... Rest>
Json object_of(const char* key, const Member& member, const Rest&... rest);

Json page_json(const Tile& t) { return object_of("label", t.label, "value", t.value, "detail", t.detail); }
Json page_json(const Tiles& t) { return object_of("kind", "tiles", "tiles", t.tiles, "small", t.small); }
Json page_json(const Table& t) {
  return object_of("kind", "table", "heading", t.heading, "rows", t.rows, "verdicts", t.verdicts);
}
Json page_json(const Series& s) { return object_of("name", s.name, "x", s.x, "y", s.y, "low", s.low, "high", s.high); }
Json page_json(const Chart& c) {
  return object_of("xLabel", c.x_label, "yLabel", c.y_label, "series", c.series, "discrete", c.discrete, "categories",
                   c.categories);
}
Json page_json(const Charts& c) { return object_of("kind", "charts", "charts", c.charts); }
Json page_json(const Histogram& h) {
  return object_of("name", h.name, "generations", h.generations, "counts", h.counts);
}
Json page_json(const Histograms& h) {
  return object_of("kind", "histograms", "binWidth", h.bin_width, "settings", h.settings);
}
Json page_json(const ReplayedWalk& w) {
  return object_of("name", w.name, "note", w.note, "svg", w.svg, "width", w.width, "height", w.height, "poses", w.poses,
                   "deeds", w.deeds, "firing", w.firing);
}
Json page_json(const Replay& r) { return object_of("kind", "replay", "circuit", r.circuit, "walks", r.walks); }
Json page_json(const ConfusionMatrix& m) { return object_of("name", m.name, "classes", m.classes, "counts", m.counts); }
Json page_json(const Confusions& c) { return object_of("kind", "confusions", "matrices", c.matrices); }
Json page_json(const ProgramPicture& p) { return object_of("title", p.title, "detail", p.detail, "svg", p.svg); }
Json page_json(const Programs& p) { return object_of("kind", "programs", "programs", p.programs, "scale", p.scale); }
Json page_json(const ReadRange& r) {
  return object_of("program", r.program, "name", r.name, "first", r.first, "last", r.last, "credit", r.credit);
}
Json page_json(const Example& e) {
  return object_of("label", e.label, "channel", e.channel, "signals", e.signals, "ranges", e.ranges);
}
Json page_json(const Examples& e) {
  return object_of("kind", "examples", "programs", e.programs, "examples", e.examples);
}
Json page_json(const Section& s) {
  Json json = object_of("title", s.title, "note", s.note, "minor", s.minor);
  json["block"] = std::visit([](const auto& block) { return page_json(block); }, s.block);
  return json;
}

template <class Item>
Json page_json(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) json.push_back(page_json(item));
  return json;
}

template <class Member, class... Rest>
Json object_of(const char* key, const Member& member, const Rest&... rest) {
  Json json;
  if constexpr (sizeof...(rest) > 0) json = object_of(rest...);
  json[key] = page_json(member);
  return json;
}

}  // namespace

std::string html_of(const Page& page) {
  // With no '<' in it, the data cannot end its script element or open a comment.
  const std::string data = replaced(json_text(page_json(page.sections)), '<', "\\u003c");
  return fmt::format(fmt::runtime(kFrame), fmt::arg("title", xml_escaped(page.title)),
                     fmt::arg("subtitle", xml_escaped(page.subtitle)), fmt::arg("version", version()),
                     fmt::arg("style", kStyle), fmt::arg("data", data), fmt::arg("library", kChartLibrary),
                     fmt::arg("script", kScript));
}

}  // namespace evopulse::report
