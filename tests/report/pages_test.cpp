#include <algorithm>
#include <cmath>

#include "tests/report/cases.hpp"
#include "tests/support/test.hpp"

namespace evopulse::test {
namespace {

constexpr std::size_t kMostPageBytes = 5'000'000;

ant::Trail full_trail(int width, int height, int steps) {
  ant::Trail trail{
      kHostileText, width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(width) * height, 1), 0, steps};
  trail.food[0] = 0;
  return trail;
}

TEST_CASE("a long run of ten million ants has a small report that keeps its last generation") {
  const Study study = made_up_study({.generations = 10'000, .highest_score = 157}, random_ant(5, 1));
  const std::string page = report::ant_page(study, ant::load_trails({"los-altos"}));
  CHECK(page.size() < kMostPageBytes);
  const Json best = block_of(page, "charts")["charts"][0]["series"][0];
  CHECK(best["x"].back() == 10'000);
  CHECK(std::abs(best["y"].back().get<double>() - study.runs[0].history.rows.back().values[1]) < 1e-3);
  CHECK(block_of(page, "histograms")["settings"][0]["counts"].back()[157] ==
        study.runs[0].history.rows.back().histogram.back().count);
}

TEST_CASE("large sweeps, trails and circuits together have a small report") {
  const auto [points, generations, trails] =
      GENERATE(table<std::size_t, int, std::size_t>({{4000, 3, 64}, {60, 100, 1}}));
  const Study study = made_up_study({points, 2, generations, 1'000'000}, straight_ant(64));
  const std::vector<ant::Trail> large(trails, full_trail(16384, trails == 1 ? 256 : 8, 1'000'000));
  const std::string page = report::ant_page(study, large);
  CHECK(page.size() < kMostPageBytes);
  CHECK(block_of(page, "replay")["walks"].size() == trails);
  CHECK(report::reproduction_page({"title", {4, {"name", "title", study}}, {}}).size() < kMostPageBytes);
}

TEST_CASE("a sweep's curves and results carry the summary's intervals") {
  const Study study = made_up_study({.points = 3, .repeats = 4}, random_ant(1, 1));
  const Json series = block_of(report::ant_page(study, {}), "charts")["charts"][1]["series"];
  REQUIRE(series.size() == 3);
  const Estimate expected = summarise(study)[2].curve("mean")[7];
  CHECK(series[2]["name"] == "hidden 2, mutation factor 0");
  CHECK(std::abs(series[2]["low"][7].get<double>() - expected.low) < 1e-3);
  CHECK(std::abs(series[2]["high"][7].get<double>() - expected.high) < 1e-3);
}

TEST_CASE("histograms keep every ant when scores share a bin") {
  const Study study = made_up_study({.generations = 1, .highest_score = 1000}, random_ant(1, 1));
  const Json block = block_of(report::ant_page(study, {}), "histograms");
  std::int64_t difference = 0;
  for (const Json& count : block["settings"][0]["counts"][0]) difference += count.get<std::int64_t>();
  for (const ScoreCount& bin : study.runs[0].history.rows[0].histogram) difference -= bin.count;
  CHECK(block["binWidth"] == 7);
  CHECK(difference == 0);
}

TEST_CASE("the replay lights the senses, hidden units and outputs that fire") {
  const int hidden = GENERATE(0, 3, 64);
  const ant::Ant ant = random_ant(hidden, 4);
  const std::vector<ant::Trail> trails = ant::load_trails({});
  const Json firing = block_of(report::ant_page(made_up_study({}, ant), trails), "replay")["walks"][0]["firing"];
  const ant::Walk walk = ant::walk(ant, trails[0]);
  REQUIRE(firing.size() == walk.steps.size() + 1);
  for (std::size_t index = 0; index < walk.steps.size(); ++index) {
    const ant::Step& step = walk.steps[index];
    std::vector<bool> expected{step.food_ahead, !step.food_ahead};
    for (int unit = 0; unit < hidden; ++unit) expected.push_back((step.hidden_firing >> unit & 1U) != 0);
    for (int unit = 0; unit < ant::kOutputs; ++unit) expected.push_back((step.outputs_firing >> unit & 1U) != 0);
    std::vector<bool> lit;
    for (const char digit : firing[index + 1].get<std::string>()) {
      for (const int bit : {1, 2, 4, 8}) lit.push_back((std::stoi(std::string(1, digit), nullptr, 16) & bit) != 0);
    }
    lit.resize(expected.size());
    REQUIRE(lit == expected);
  }
}

TEST_CASE("a model of 256 classes and thousands of programs has a small report") {
  const Dataset training = random_signals(256, 600);
  const std::string page = report::np_page(study_of(made_up_model(training, 2048, 10, false), training), &training);
  CHECK(page.size() < kMostPageBytes);
  CHECK(block_of(page, "examples")["examples"].size() == 256);
  CHECK(block_of(page, "confusions")["matrices"][0]["classes"][3] == training.classes[3]);
  CHECK_CONTAINS(page, "of 2,048 programs");
}

TEST_CASE("a small model shows all its programs, and what they read of each class") {
  const Dataset training = random_signals(2, 512, 3);
  np::Model model = made_up_model(training, 40, 8, true);
  model.programs[6].nodes.assign(8, {});
  model.programs[6].nodes[0] = {
      .function = np::Function::kAverage, .channel = 2, .inputs = {1, -1, -1, -1}, .numbers = {0, 10}};
  model.programs[6].nodes[1].numbers[0] = 100;
  model.notes[6].credit[0] = 1;
  const std::string page = report::np_page(study_of(model, training), &training);
  CHECK(block_of(page, "programs")["programs"].size() == 40);
  const Json examples = block_of(page, "examples")["examples"];
  REQUIRE(examples.size() == 6);
  CHECK(nlohmann::json(examples[2]["ranges"]) ==
        nlohmann::json::parse(R"([{"program": 0, "name": "#0 AVERAGE", "first": 20, "last": 200, "credit": 1}])"));
}

TEST_CASE("signals that do not fit the model are refused") {
  const Dataset training = random_signals(2, 16, 3);
  const Dataset other = random_signals(2, 16, 1);
  const Study study = study_of(made_up_model(training, 2, 4, false), training);
  CHECK_CONTAINS(error_from([&] { report::np_page(study, &other); }), "channel");
}

TEST_CASE("a study without runs is refused") {
  CHECK_CONTAINS(error_from([] { report::np_page({}); }), "without runs");
}

}  // namespace
}  // namespace evopulse::test
