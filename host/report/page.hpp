// What a report shows, as plain data. The scripts in web/ draw each kind of block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace evopulse::report {

struct Tile {
  std::string label;
  std::string value;
  std::string detail{};
};

struct Tiles {
  std::vector<Tile> tiles;
  bool small = false;
};

struct Table {
  std::vector<std::string> heading;
  std::vector<std::vector<std::string>> rows{};
  bool verdicts = false;  // rows are prose, and end in a claim's verdict
};

struct Series {
  std::string name;
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> low{};  // the interval, if there is one
  std::vector<double> high{};
};

struct Chart {
  std::string x_label;
  std::string y_label;
  std::vector<Series> series{};
  bool discrete = false;                  // points with error bars, in place of a line in a band
  std::vector<std::string> categories{};  // if there are any, x indexes them
};

struct Charts {
  std::vector<Chart> charts;
};

struct Histogram {
  std::string name;
  std::vector<double> generations{};
  std::vector<std::vector<double>> counts{};  // [generation][bin]
};

struct Histograms {
  std::int64_t bin_width = 1;
  std::vector<Histogram> settings{};
};

// The vectors have an entry for the start and for each step.
struct ReplayedWalk {
  std::string name;
  std::string note;
  std::string svg;
  int width = 0;
  int height = 0;
  std::vector<int> poses{};           // 4 * (y * width + x) + heading
  std::vector<int> deeds{};           // the Action, plus 4 if it ate
  std::vector<std::string> firing{};  // hexadecimal digits, each of four circuit cells, the lowest first
};

struct Replay {
  std::string circuit;
  std::vector<ReplayedWalk> walks{};
};

struct ConfusionMatrix {
  std::string name;
  std::vector<std::string> classes;
  std::vector<std::vector<std::uint64_t>> counts;  // [true class][predicted class]
};

struct Confusions {
  std::vector<ConfusionMatrix> matrices;
};

struct ProgramPicture {
  std::string title;
  std::string detail;
  std::string svg;
};

struct Programs {
  std::vector<ProgramPicture> programs;
  std::vector<std::string> scale{};  // the colours of credit from 0 to 1, if the nodes show it
};

// The samples that a node reads, both ends included.
struct ReadRange {
  std::size_t program = 0;  // its place among the page's programs
  std::string name;
  int first = 0;
  int last = 0;
  double credit = 0;
};

// One channel of a few signals of one class. The ranges are those of the first signal.
struct Example {
  std::string label;
  std::size_t channel = 0;
  std::vector<Series> signals{};
  std::vector<ReadRange> ranges{};
};

struct Examples {
  std::vector<std::string> programs;  // the titles of those whose ranges are known
  std::vector<Example> examples{};
};

using Block = std::variant<Tiles, Table, Charts, Histograms, Replay, Confusions, Programs, Examples>;

struct Section {
  std::string title;
  std::string note;
  Block block;
  bool minor = false;  // belongs to the section before it
};

struct Page {
  std::string title;
  std::string subtitle;
  std::vector<Section> sections{};
};

std::string html_of(const Page& page);

}  // namespace evopulse::report
