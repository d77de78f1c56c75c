#include <fmt/format.h>

#include "host/io/files.hpp"
#include "host/io/npy.hpp"
#include "tests/ant/samples.hpp"
#include "tests/support/test.hpp"

namespace evopulse::ant {
namespace {

std::string trail_error(const std::string& text) {
  return test::error_from([&] { parse_trail(text, "t.txt"); });
}

TEST_CASE("The built-in trails have their published sizes") {
  std::string sizes;
  for (const Trail& trail : load_trails({"john-muir", "santa-fe", "los-altos"})) {
    sizes += fmt::format("{}x{} {} {}; ", trail.width, trail.height, trail.food_count(), trail.steps);
    CHECK(to_text(trail) == read_file(test::source_path("data/trails/" + trail.name + ".txt")));
  }
  CHECK(sizes == "32x32 89 200; 32x32 89 600; 100x100 157 3000; ");
}

TEST_CASE("Every form of a trail file gives the same trail") {
  const std::vector<std::string> forms{"S##.\n..#.\n....\n",
                                       ".##.\r\n..#.\r\n....",
                                       "\xEF\xBB\xBF\nS##. \n.. #.\n\n....\n\n",
                                       "S##.\r..#.\r....\r",
                                       "S # # .\n. . # .\n. . . .\n",
                                       "4 3\r\n ##\r\n. #   \r\n",
                                       "4 3\n###\n  #\n\n\n\n",
                                       "0 1 1 0\n0  0 1 0\n 0 0 0 0\n",
                                       "1,1,1,0,\r\n0, 0, 1, 0,\r\n\"0\",0,0,0\r\n,,,\r\n",
                                       "0;1,0;1;0\n0,0;0;1;0\n0;0;0;0\n",
                                       "4 3\nS\t1\t1\t0\n0\t0\t1\t0\n0\t0\t0\t0\n",
                                       "# by NumPy\n0.0e+00 1.0e+00 1.0e+00 0.0e+00\n0 0 1 0\n0 0 0 0\n"};
  for (const std::string& form : forms) {
    INFO(form);
    CHECK(to_text(parse_trail(form, "t.txt")) == forms[0]);
  }
  CHECK(to_text(parse_trail("0 1\n1 1\n", "two wide")) == "S#\n##\n");
  CHECK(to_text(parse_trail("2 3\n\n\n#S", "empty rows")) == "..\n..\n#S\n");
}

TEST_CASE("A malformed trail is refused with its line and cause") {
  CHECK_CONTAINS(trail_error(" \n"), "t.txt: there is no trail");
  CHECK_CONTAINS(trail_error("32 32\n"), "t.txt: there is no trail");
  CHECK_CONTAINS(trail_error("S#.\n.#\n"), "t.txt:2: this row has 2 cells, and those above have 3");
  CHECK_CONTAINS(trail_error("S#.\n\n.#.#\n"), "t.txt:3: this row has 4 cells");
  CHECK_CONTAINS(trail_error("S#.\n.x.\n"), "t.txt:2: cell 2 is 'x'");
  CHECK_CONTAINS(trail_error("S#.\n..S\n"), "t.txt:2: a second start");
  CHECK_CONTAINS(trail_error("#\n #\n  #\n"), "t.txt:2: write empty cells as '.'");
  CHECK_CONTAINS(trail_error("0,1,2\n0,1,0\n"), "t.txt:1: cell 3 is '2'");
  CHECK_CONTAINS(trail_error("#N/A,0\n0,1\n"), "t.txt:1: cell 1 is '#N/A'");
  CHECK_CONTAINS(trail_error("0,,1\n0,1,0\n"), "t.txt:1: cell 2 is ''");
  CHECK_CONTAINS(trail_error("01\n00\n"), "t.txt:1: cell 1 is '01'");
  CHECK_CONTAINS(trail_error("3 2\n####\n"), "t.txt:2: 4 cells, more than the stated width of 3");
  CHECK_CONTAINS(trail_error("3 2\n#\n\n#\n"), "t.txt:4: more rows than the stated 2");
  CHECK_CONTAINS(trail_error("3 2\n0 1 0\n"), "t.txt:1: this is not the size");
  CHECK_CONTAINS(trail_error("99999999999 99999999999\n#\n"), "t.txt:1: the trail is");
  CHECK_CONTAINS(trail_error(std::string(kMostSide + 1, '.')), "16384");
  CHECK_CONTAINS(trail_error(std::string("\xFF\xFES\0#\0", 6)), "UTF-8");
  CHECK_CONTAINS(test::error_from([] { load_trail("muir"); }), "john-muir, santa-fe, los-altos");
  CHECK_CONTAINS(test::error_from([] { Evaluator({Trail{"mine", 2, 2, {0, 1}}}); }), "mine: food must have 4 cells");
}

TEST_CASE("Ants and populations come back from their files unchanged") {
  const test::Scratch scratch;
  Random random(RandomKey{6});
  for (const int hidden : {0, 5, kMostHidden}) {
    const Population ants = random_ants(random, 7, hidden);
    CHECK(parse_ant(to_json(ants[3])) == ants[3]);
    CHECK(load_population(scratch.write("ant.json", to_json(ants[3]))).weights == ants[3].weights);
    save_population(scratch / "ants.npy", ants);
    CHECK((load_population(scratch / "ants.npy").weights == ants.weights));
  }
}

TEST_CASE("An ant of version 1 still opens") {
  const Ant ant = parse_ant(R"({"format": "evopulse-ant", "version": 1, "hidden": 0,
                                "weights": [[-1, 0.7, 1], [0.00048828125, 0.00146484375, -0.14]]})");
  CHECK(ant == Ant{0, {-1024, 717, 1024, 0, 2, -143}});
}

TEST_CASE("Malformed weights are refused with their file and place") {
  const test::Scratch scratch;
  const auto json_error = [&](const std::string& rest) {
    const auto path = scratch.write("a.json", R"({"format": "evopulse-ant", "version": 1, )" + rest + "}");
    return test::error_from([&] { load_population(path); });
  };
  CHECK_CONTAINS(json_error(R"("weights": [[0, 0, 0], [0, 1.0001, 0]])"), "a.json: weights[0][1][1] is 1.0001");
  CHECK_CONTAINS(json_error(R"("weights": [[0, 0, 0], [0, 0]])"), "weights[1] has 2 numbers");
  CHECK_CONTAINS(json_error(R"("weights": [[0, 0], [0, 0]])"), "(H + 2) x (H + 3)");
  CHECK_CONTAINS(json_error(R"("hidden": 1, "weights": [[0, 0, 0], [0, 0, 0]])"), "\"hidden\" is 1");
  CHECK_CONTAINS(json_error(R"("weights": [[0, 0, "0"], [0, 0, 0]])"), "a.json");

  const auto npy_error = [&](const std::vector<std::size_t>& shape, const std::vector<std::int16_t>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0]));
    scratch.write("a.npy", encode_npy_header({.kind = 'i', .item_size = 2, .shape = shape}).append(bytes));
    return test::error_from([&] { load_population(scratch / "a.npy"); });
  };
  CHECK_CONTAINS(npy_error({1, 2, 3}, {0, 1, -1, 0, 512, 0}), "a.npy: weights[0][1][1] is 512");
  CHECK_CONTAINS(npy_error({6}, {0, 0, 0, 0, 0, 0}), "a.npy: its shape is (6)");
  CHECK_CONTAINS(npy_error({1, 3, 2}, {0, 0, 0, 0, 0, 0}), "a.npy: weights are 3 x 2");
  CHECK_CONTAINS(npy_error({1'000'000'000, 2, 3}, {0, 0, 0, 0, 0, 0}), "a.npy");
}

}  // namespace
}  // namespace evopulse::ant
