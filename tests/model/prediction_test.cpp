#include <cmath>

#include "tests/model/models.hpp"

namespace evopulse::np::test_cases {
namespace {

// The read-out as its header defines it, over every node of every program on the reference backend.
std::vector<double> defined_scores(const Model& model, const Signals& signals) {
  Evaluator evaluator(one_thread(BackendKind::reference));
  evaluator.load_signals(0, signals, model.channels);
  std::vector<Job> jobs;
  jobs.reserve(model.programs.size());
  for (const Program& program : model.programs) jobs.push_back({.program = &program, .pulses = model.pulses});
  const Scores& values = evaluator.score(jobs, {.responses = true, .node_means = true});
  const Readout& readout = model.readout;
  std::vector<double> scores;
  for (std::size_t signal = 0; signal < signals.size(); ++signal) {
    for (std::size_t label = 0; label < readout.biases.size(); ++label) {
      std::int64_t sum = readout.biases[label];
      for (std::size_t tap = 0; tap < readout.taps.size(); ++tap) {
        const auto [program, node] = readout.taps[tap];
        const std::int64_t value =
            (node == kResponse ? values.responses_of(program) : values.node_means_of(program, node))[signal];
        sum += (value << readout.shifts[tap]) * readout.weights[(tap * readout.biases.size()) + label];
      }
      scores.push_back(static_cast<double>(sum) * readout.unit);
    }
  }
  return scores;
}

Model first_sample_model() {
  return {.schema = {.length = 2, .classes = {"low", "high"}},
          .preparation = Preparation(1),
          .programs = {{{{.function = Function::kConstant}, {.function = Function::kPoint}}}},
          .readout = make_readout(std::array{Tap{0, 1}}, std::array{0.0, 1.0 / 256}, std::array{0.0, -100.0})};
}

TEST_CASE("every backend and SIMD target gives the scores that the read-out defines") {
  const int channels = GENERATE(0, 5, 200);
  const Model model = random_model(channels, 200, channels);
  Dice dice(2);
  const Signals signals = random_signals(dice, 150, 2, 1, 40);
  const std::vector<double> expected = defined_scores(model, signals);
  for (const BackendOptions& options : test::all_backends()) {
    CHECK(Predictor(Backend(options), model).predict(signals).scores == expected);
  }
  test::for_each_simd_target(
      [&](const std::string&) { CHECK(Predictor(one_thread(), model).predict(signals).scores == expected); });
}

TEST_CASE("scores and credit do not depend on how signals are cut into batches and pieces") {
  const int programs = GENERATE(3, 40);
  Model model = random_model(7, programs, 40);
  Dice dice(8);
  const Signals signals = random_signals(dice, 333, 2, 100, 900);
  std::vector<std::uint32_t> labels(signals.size());
  for (std::uint32_t& label : labels) label = dice.below(3);
  const std::vector<double> expected = defined_scores(model, signals);
  Model credited = model;
  measure_credit(one_thread(BackendKind::reference), credited, signals, labels);
  for (const BackendOptions& options : test::all_backends()) {
    CHECK(Predictor(Backend(options), model).predict(signals).scores == expected);
    measure_credit(Backend(options), model, signals, labels);
    CHECK(model.notes == credited.notes);
  }
}

TEST_CASE("the largest weights and values add up exactly") {
  Model model = first_sample_model();
  model.programs[0].nodes[0].numbers[0] = 256;
  model.readout = {std::vector(1000, Tap{0, 0}),
                   std::vector<std::uint8_t>(1000, kMaxTapShift),
                   std::vector<std::int16_t>(2000, -32767),
                   {(std::int64_t{32767000} << 30) + 1, std::int64_t{32767000} << 30}};
  CHECK(predict(one_thread(), model, dataset_of({{1, 2}})).scores == std::vector<double>{1, 0});
}

TEST_CASE("pruning keeps the scores, the live nodes and their credit, and nothing else") {
  const Model model = random_model(3, 30, 300);
  const Model lean = pruned(model);
  Dice dice(4);
  const Signals signals = random_signals(dice, 10, 2, 5, 9);
  CHECK(defined_scores(lean, signals) == defined_scores(model, signals));
  CHECK(lean.programs.size() < model.programs.size());
  CHECK(lean.channels.size() < model.channels.size());
  std::size_t nodes = 0;
  for (const Program& program : lean.programs) nodes += program.nodes.size();
  CHECK(nodes == count_live_nodes(model));

  Model small = first_sample_model();
  small.notes = {{1, {0.25F, 0.75F}}};
  CHECK(pruned(small).notes == std::vector<ProgramNotes>{{1, {0.75F}}});
}

TEST_CASE("a tie goes to the lower class, and probabilities are the softmax") {
  const Predictions predictions =
      predict(one_thread(), first_sample_model(), dataset_of({{99, 0}, {102, 0}, {256, 0}}));
  CHECK(predictions.labels == std::vector<std::uint32_t>{0, 1, 1});
  const std::vector<double> shares = probabilities(predictions);
  CHECK(std::abs(shares[3] - (1 / (1 + std::exp(-2)))) < 1e-6);
  CHECK(shares[5] == 1);
  Model even = first_sample_model();
  even.readout = {.biases = {5, 5}};
  CHECK(predict(one_thread(), even, dataset_of({{1, 2}})).labels[0] == 0);
}

TEST_CASE("signals of another shape are refused, and none give no labels") {
  Predictor predictor(one_thread(), first_sample_model());
  CHECK_CONTAINS(test::error_from([&] { predictor.predict(dataset_of({{1, 2}, {1, 2, 3}})); }), "signal 2 has 3");
  CHECK_CONTAINS(test::error_from([&] { predictor.predict(dataset_of({{1, 2, 3, 4}}, 2)); }), "2 channels");
  CHECK(predictor.predict(Dataset()).labels.empty());
}

TEST_CASE("a read-out keeps small weights beside large ones, and drops zeros") {
  const std::array taps{Tap{0, 0}, Tap{0, 1}, Tap{0, 2}};
  const std::array weights{3.1, -2.7, 0.0, 0.0, 1.3e-4, 0.9e-4};
  const Readout readout = make_readout(taps, weights, std::array{0.5, -0.25}, std::array{60000.0, 5.0, 30000.0});
  REQUIRE(readout.taps == std::vector{taps[0], taps[2]});
  const auto score = [&](std::int64_t first, std::int64_t last) {
    const std::int64_t sum = readout.biases[0] + ((first << readout.shifts[0]) * readout.weights[0]) +
                             ((last << readout.shifts[1]) * readout.weights[2]);
    return static_cast<double>(sum) * readout.unit;
  };
  CHECK(std::abs(score(60000, 30000) - 0.5) < 1e-8);
  CHECK(std::abs(score(60001, 50000) - (0.5 + 3.1 + 2.6)) < 2e-4);
  CHECK_CONTAINS(test::error_from([&] { make_readout(taps, weights, std::array{0.0, std::nan("")}); }), "finite");
}

TEST_CASE("credit is 1 for a copy of the target and 0 for a constant, however unbalanced the classes") {
  Model model = first_sample_model();
  model.programs[0].nodes.push_back({.function = Function::kPoint, .numbers = {256}});
  const Dataset data = dataset_of({{9, 0}, {9, 2}, {9, 0}, {9, 2}, {5, 2}});
  measure_credit(one_thread(), model, prepare(one_thread(), model.preparation, data), std::array{0U, 0U, 0U, 0U, 1U});
  CHECK(model.notes[0].credit == std::vector{0.F, 1.F, 0.577F});
}

TEST_CASE("the confusion matrix matches labels by value, and counts unseen classes as wrong") {
  Dataset data = dataset_of({{0}, {0}, {0}, {0}, {0}});
  set_labels(data, std::vector<std::string>{"1.0e+00", "1.0e+00", "1.0e+00", "7", "2"});
  Confusion confusion({"2", "1", "absent"});
  confusion.add(data, std::array{1U, 1U, 0U, 0U, 0U});
  CHECK(confusion.accuracy() == 0.6);
  CHECK(std::abs(confusion.balanced_accuracy() - (5.0 / 9)) < 1e-15);
  CHECK(unseen_classes_note(confusion) == "training never saw the class 7: 1 of 5 signals count as wrong");
  CHECK(confusion_table(confusion) ==
        "true \\ predicted  2  1  absent\n"
        "2                 1  0       0\n"
        "1                 1  2       0\n"
        "absent            0  0       0\n"
        "7                 1  0       0\n");
  confusion.classes[2] = std::string(200, 'x');
  CHECK_CONTAINS(confusion_table(confusion), "1 taken for 2: 1 of 3");
}

}  // namespace
}  // namespace evopulse::np::test_cases
