#include "tests/report/cases.hpp"

#include <random>
#include <stdexcept>

#include "host/np/train/champion.hpp"

namespace evopulse::test {
namespace {

double fraction(std::mt19937_64& random) { return static_cast<double>(random() >> 11U) * 0x1p-53; }

History made_up_history(const StudySize& size, std::mt19937_64& random) {
  History history{{"generation", "best", "mean", "nonzero", "nonzero_mean"}};
  for (int generation = 1; generation <= size.generations; ++generation) {
    Generation row{{static_cast<double>(generation), 89 * fraction(random), 40 * fraction(random),
                    1e7 * fraction(random), 50 * fraction(random)}};
    for (std::int64_t score = 0; score <= size.highest_score; score += 1 + (size.highest_score / 200)) {
      row.histogram.push_back({score, static_cast<std::int64_t>(1 + (random() % 200'000))});
    }
    history.rows.push_back(std::move(row));
  }
  return history;
}

}  // namespace

Study made_up_study(const StudySize& size, const ant::Ant& best) {
  std::mt19937_64 random(size.points);
  Study study{.workload = "ant", .backend = "cpu", .best_file = "best.json", .measure = "best"};
  if (size.points > 1) study.swept = {"hidden", "mutation_factor"};
  for (std::size_t point = 0; point < size.points; ++point) {
    for (std::size_t repeat = 0; repeat < size.repeats; ++repeat) {
      study.runs.push_back({.point = point,
                            .seed = repeat,
                            .settings = {{"hidden", static_cast<std::int64_t>(point % 20)},
                                         {"mutation_factor", 0.01 * static_cast<double>(point - (point % 20))}},
                            .history = made_up_history(size, random),
                            .results = {{"best_score", 89 * fraction(random)}, {"best_generation", fraction(random)}}});
    }
  }
  study.runs.back().best = ant::to_json(best);
  return study;
}

ant::Ant random_ant(int hidden, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> weights(ant::weight_count(hidden));
  for (double& weight : weights) weight = (2 * fraction(random)) - 1;
  return ant::make_ant(hidden, weights);
}

ant::Ant straight_ant(int hidden) {
  ant::Ant ant = random_ant(hidden, 1);
  for (int source = 0; source < ant::source_count(hidden); ++source) {
    const auto outputs = ant.weights.begin() + (source * ant::unit_count(hidden)) + hidden;
    outputs[0] = outputs[1] = 0;
    outputs[2] = ant::kOne;
  }
  return ant;
}

np::Program random_program(int nodes, std::uint64_t seed, bool with_arcs) {
  std::mt19937_64 random(seed);
  np::Program program{std::vector<np::Node>(nodes)};
  for (np::Node& node : program.nodes) {
    node.function = with_arcs ? static_cast<np::Function>(random() % np::functions().size()) : np::Function::kShare;
    for (int operand = 0; operand < np::kMaxInputs; ++operand) {
      if (with_arcs) node.inputs[operand] = static_cast<std::int16_t>(random() % nodes);
      node.numbers[operand] = static_cast<float>(256 * fraction(random));
    }
  }
  return program;
}

np::Model made_up_model(const Dataset& training, std::size_t programs, int nodes, bool with_arcs) {
  std::mt19937_64 random(programs);
  np::Model model{
      .recipe = "boosted", .schema = schema_of(training), .preparation = np::Preparation(training.channels)};
  const std::size_t classes = training.classes.size();
  std::vector<np::Tap> taps;
  std::vector<double> weights(programs * classes);
  for (std::uint32_t index = 0; index < programs; ++index) {
    model.programs.push_back(random_program(nodes, index, with_arcs));
    model.notes.push_back({static_cast<std::int32_t>(index % classes), std::vector<float>(nodes)});
    for (float& credit : model.notes.back().credit) credit = static_cast<float>(fraction(random));
    taps.push_back({index, 0});
    weights[(index * classes) + (index % classes)] = 1;
  }
  model.readout = np::make_readout(taps, weights, std::vector<double>(classes));
  return model;
}

Study study_of(const np::Model& model, const Dataset& training) {
  np::Confusion confusion(model.classes());
  std::mt19937_64 random(model.programs.size());
  for (std::uint64_t& count : confusion.counts) count = random() % 200;
  confusion.add(training, training.labels);
  const Champion champion = np::champion_of(model, {confusion, confusion});
  const Run run{.history = {{"generation", "train_accuracy"}, {{{0, 0.5}}, {{1, 0.75}}}},
                .results = champion.results,
                .details = champion.details,
                .best = champion.best};
  return {.workload = "np", .backend = "cpu", .best_file = "model.json", .measure = "train_accuracy", .runs = {run}};
}

Dataset random_signals(std::size_t classes, std::size_t length, std::size_t channels) {
  std::mt19937_64 random(classes);
  Dataset data{.channels = channels};
  std::vector<std::string> labels;
  std::vector<float> samples(channels * length);
  for (std::size_t signal = 0; signal < 3 * classes; ++signal) {
    for (float& sample : samples) sample = static_cast<float>(256 * fraction(random));
    add_signal(data, samples);
    labels.push_back(std::to_string(signal % classes) + kHostileText);
  }
  set_labels(data, labels);
  return data;
}

Json block_of(const std::string& page, const std::string& kind) {
  const std::string opening = R"(type="application/json">)";
  const std::size_t start = page.find(opening) + opening.size();
  for (const Json& section : parse_json(std::string_view(page).substr(start, page.find("</script>", start) - start))) {
    if (section.at("block").at("kind") == kind) return section.at("block");
  }
  throw std::runtime_error("the page has no block of " + kind);
}

}  // namespace evopulse::test
