#include <thread>

#include "tests/report/cases.hpp"
#include "tests/support/test.hpp"

namespace evopulse::test {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST_CASE("the terminal's walk marks what was eaten, walked and left") {
  ant::Trail trail = ant::parse_trail("S#.#.#\n..#...\n", "short");
  trail.steps = 4;
  CHECK(report::walk_text(trail, ant::walk(straight_ant(0), trail)) ==
        "short: 2 of 4 eaten in 4 steps\n"
        "S O + O > #\n"
        ". . # . . .\n"
        "S start   > end   + walked   O eaten   # left\n");
}

TEST_CASE("a track that wraps leaves by one edge and comes in at the other") {
  std::vector<ant::Trail> trails{ant::parse_trail("S#.\n...\n", "narrow")};
  trails[0].steps = 4;
  CHECK_CONTAINS(report::ant_svg(straight_ant(0), trails), R"(d="M0.5,0.5 h1 h1 h0.5M0,0.5h0.5 h1")");
}

TEST_CASE("a circuit has a cell for each sense and unit, and a bounded number of links") {
  CHECK(occurrences(report::ant_svg(random_ant(2, 1)), R"(class="link )") == 20);
  for (const int hidden : {0, 1, 64}) {
    const std::string svg = report::ant_svg(random_ant(hidden, 1));
    CHECK(occurrences(svg, R"(class="cell")") == hidden + 5U);
    CHECK(svg.size() < 50'000);
    CHECK(occurrences(svg, "nan") == 0);
  }
}

TEST_CASE("a program's graph has its operands, its credit and only the arcs that it uses") {
  const np::Program program{{{.function = np::Function::kConstant, .inputs = {1, -1, -1, -1}, .numbers = {12.5F}},
                             {.function = np::Function::kSubtract, .inputs = {-1, 0, 1, -1}, .numbers = {200}}}};
  const std::string dot = report::program_dot(program, std::vector<float>{0, 0.75F});
  CHECK_CONTAINS(dot, R"(#0 CONSTANT(12.5)\ncredit 0.00)");
  CHECK_CONTAINS(dot, R"(#1 SUBTRACT(200, #0)\ncredit 0.75)");
  CHECK_CONTAINS(dot, "n0 -> n1");
  CHECK(occurrences(dot, "->") == 1);
  CHECK_CONTAINS(error_from([] { report::program_dot({{{.inputs = {7, -1, -1, -1}}}}); }), "node 0");
}

TEST_CASE("random programs of every size are laid out whole") {
  for (int seed = 0; seed < 60; ++seed) {
    const int nodes = seed == 0 ? np::kMaxNodes : 1 + (seed % 24);
    CHECK(occurrences(report::program_svg(random_program(nodes, seed)), R"(class="node")") ==
          static_cast<std::size_t>(nodes));
  }
}

TEST_CASE("threads can draw programs at once") {
  std::vector<std::string> pictures(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(pictures.size());
    for (std::string& svg : pictures)
      threads.emplace_back([&svg] { svg = report::program_svg(random_program(12, 1)); });
  }
  for (const std::string& svg : pictures) CHECK(occurrences(svg, R"(class="node")") == 12);
}

TEST_CASE("a model's programs come by credit, with the classes taking turns") {
  np::Model model = made_up_model(random_signals(2, 16), 4, 1, false);
  model.schema.classes = {"a", "b"};
  const std::vector<float> credit{0.8F, 0.2F, 0.9F, 0.3F};
  for (std::size_t program = 0; program < credit.size(); ++program) model.notes[program].credit = {credit[program]};
  const std::string dot = report::model_dot(model);
  std::size_t at = 0;
  for (const char* title : {"program 2, for class a", "program 3, for class b", "program 0,", "program 1,"}) {
    at = dot.find(title, at);
    CHECK(at != std::string::npos);
  }
  CHECK(occurrences(report::model_svg(model, 3), R"(class="cluster")") == 3);
}

TEST_CASE("names that are not text are mended") {
  std::vector<ant::Trail> trails = ant::load_trails({});
  trails[0].name = "caf\xe9\x1b[2J<&";
  CHECK_CONTAINS(report::ant_svg(straight_ant(0), trails), "caf\uFFFD [2J&lt;&amp;: ");
}

}  // namespace
}  // namespace evopulse::test
