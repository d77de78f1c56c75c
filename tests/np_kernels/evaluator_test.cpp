#include <cmath>
#include <limits>

#include "tests/np_kernels/cases.hpp"
#include "tests/np_kernels/host_device.hpp"

namespace evopulse::np::test_cases {
namespace {

const Program kFirstSample{
    {{.function = Function::kPoint}, {.function = Function::kOutput, .inputs = {0, -1, -1, -1}}}};

Backend one_thread() { return Backend({.kind = BackendKind::cpu, .threads = 1}); }

}  // namespace

TEST_CASE("dead, folded and settled nodes count as skipped") {
  Dice dice(1);
  Evaluator evaluator(one_thread());
  evaluator.load_signals(0, random_signals(dice, 10, 1, 8, 8));
  Program program = kFirstSample;
  for (const Function function : {Function::kMax, Function::kClock, Function::kConstant})
    program.nodes.push_back({function});
  const std::array jobs{Job{.program = &program, .pulses = 20}};
  const Work work = evaluator.score(jobs, {.responses = true}).work;
  CHECK(work.executed == 10 * (1 + 2));
  CHECK(work.skipped == (10 * 20 * 4) - work.executed);
}

TEST_CASE("moments give the squared error and the least-squares line") {
  // r = 0, 1, 2 against y = 1, 3, 8, weighing 1, 2, 1.
  const Moments moments{.wr = 4, .wrr = 6, .wry = 22};
  Evaluator evaluator(one_thread());
  const TargetMoments target = evaluator.load_target(0, std::array{1, 3, 8}, std::array{1, 2, 1});
  CHECK(mean_squared_error(moments, target) == (1 + (2 * 4) + 36) / 4.0);
  const LineFit line = fit_line(moments, target);
  CHECK(line.slope == 3.5);
  CHECK(line.intercept == 0.25);
  CHECK(std::abs(line.r_squared - (98.0 / 107)) < 1e-15);
  CHECK(fit_line({.wr = 20, .wrr = 100, .wry = 75}, target).r_squared == 0);  // r is always 5
}

TEST_CASE("a derived channel follows its rule") {
  Signals signals;
  std::ranges::copy(std::array<Sample, 4>{32768, 32778, 32798, 0}, signals.append(4).begin());
  CHECK(derive(signals, 0, {}) == signals.samples);
  CHECK(derive(signals, 0, {.difference = true}) == std::vector<Sample>{32778, 32788, 0, 32768});
  // Twice the sample two ahead, less this one.
  const Channel filter{.dilation = 2, .weights = {0, 0, 0, 0, -1, 2}, .offset = 1, .scale = kUnitScale / 2};
  CHECK(derive(signals, 0, filter) == std::vector<Sample>{32768 + 29, 0, 32768 - 16, 32768 + 16383});
}

TEST_CASE("standardised channels have mean 128 and deviation 32, alike on every target") {
  Dice dice(7);
  Signals signals{.channels = 2};
  for (int signal = 0; signal < 70; ++signal) {
    for (Sample& sample : signals.append(dice.between(200, 300)))
      sample = static_cast<Sample>(32000 + dice.below(3000));
  }
  const std::vector<Channel> drawn = random_channels(dice, 40, 2);
  std::vector<Channel> channels = drawn;
  standardise(Backend({.kind = BackendKind::cpu, .threads = 8}), signals, channels);
  test::for_each_simd_target([&](const std::string&) {
    std::vector<Channel> again = drawn;
    standardise(one_thread(), signals, again);
    CHECK(again == channels);
  });
  for (const Channel& channel : channels) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t signal = 0; signal < signals.size(); ++signal) {
      for (const Sample sample : derive(signals, signal, channel)) {
        count += 1;
        sum += (sample / 256.0) - 128;
        squares += std::pow((sample / 256.0) - 128, 2);
      }
    }
    const bool flat = channel.dilation > 300 && channel.weights[4] == 0;
    CHECK(std::abs(sum / count) < 0.05);
    CHECK(std::abs(std::sqrt(squares / count) - (flat ? 0 : 32)) < 0.1);
  }
}

TEST_CASE("only the channels that programs read are kept") {
  Dice dice(8);
  const std::vector<Channel> channels = random_channels(dice, 5, 1);
  std::vector<Program> programs{{{{Function::kMax, 4}, {Function::kAdd, 2}}},
                                {{{Function::kPoint, 1}, {Function::kMin, 4}}}};
  CHECK(keep_used_channels(programs, channels) == std::vector{channels[4], channels[1]});
  CHECK(programs[1] == Program{{{Function::kPoint, 1}, {Function::kMin, 0}}});
}

TEST_CASE("floats in device memory score as quantised signals do") {
  Dice dice(9);
  Case problem;
  problem.add_set(dice, random_signals(dice, 70, 2, 19, 19), 0);
  problem.add_jobs(dice, 40, {10}, {6});
  const Scores expected = problem.load(Evaluator(one_thread())).score(problem.jobs, {.responses = true});
  std::vector<float> values;
  for (const Sample sample : problem.sets[0].signals.samples) values.push_back(static_cast<float>(sample) / 256);

  auto device = make_host_device(ThreadOrder::kRising);
  cuda::DeviceArray<float> device_values(*device);
  const DeviceSignals signals{device_values.assign(values), 70, 2, 19};
  Evaluator evaluator = evaluator_on(std::move(device));
  CHECK_CONTAINS(test::error_from([&] { evaluator.load_signals(0, DeviceSignals{values.data(), 70, 2, 19}); }),
                 "memory of GPU 0");
  evaluator.load_signals(0, signals);
  const auto responses = evaluator.score_to_device(problem.jobs);
  CHECK(std::equal(expected.responses.begin(), expected.responses.end(), responses.get(),
                   [](std::int32_t exact, float value) { return static_cast<float>(exact) == value * 256; }));

  values.back() = GENERATE(-1.0F, 256.5F, std::numeric_limits<float>::quiet_NaN());
  device_values.write(values);
  CHECK_CONTAINS(test::error_from([&] { evaluator.load_signals(0, signals); }), "from 0 to 256");
  CHECK_CONTAINS(test::error_from([&] { evaluator.score(problem.jobs, {}); }), "no signals are loaded");
  CHECK_CONTAINS(test::error_from([&] { Evaluator(one_thread()).load_signals(0, signals); }), "cuda");
}

TEST_CASE("responses left in GPU memory can be read back as signals") {
  Dice dice(12);
  Case problem;
  problem.add_set(dice, random_signals(dice, 50, 1, 9, 9), 0);
  problem.add_jobs(dice, 40, {10}, {6});
  const Scores first = problem.load(Evaluator(one_thread())).score(problem.jobs, {.responses = true});
  Signals responses;
  for (std::size_t job = 0; job < problem.jobs.size(); ++job) {
    std::ranges::transform(first.responses_of(job), responses.append(50).begin(),
                           [](std::int32_t response) { return static_cast<Sample>(std::min(response, 65535)); });
  }
  Evaluator on_host(one_thread());
  on_host.load_signals(0, responses);
  const std::vector<std::int32_t> expected = on_host.score(problem.jobs, {.responses = true}).responses;

  const auto check_round_trip = [&](Evaluator empty) {
    Evaluator evaluator = problem.load(std::move(empty));
    evaluator.load_signals(0, DeviceSignals{evaluator.score_to_device(problem.jobs).get(), 40, 1, 50});
    CHECK(evaluator.score(problem.jobs, {.responses = true}).responses == expected);
  };
  check_round_trip(emulated_gpu(ThreadOrder::kFalling));
  if (const auto gpu = test::gpu()) check_round_trip(Evaluator(Backend(*gpu)));
}

TEST_CASE("a bad job is refused with its cause") {
  Dice dice(10);
  Evaluator evaluator(one_thread());
  evaluator.load_signals(0, random_signals(dice, 3, 1, 8, 8));
  evaluator.load_target(0, std::array{1, 2});
  const auto refusal = [&](const Job& job, const Wanted& wanted = {}) {
    return test::error_from([&] { evaluator.score(std::array{Job{&kFirstSample}, job}, wanted); });
  };
  const auto node_refusal = [&](const Node& node, std::size_t copies = 1) {
    const Program program{std::vector(copies, node)};
    return refusal({&program});
  };
  CHECK_CONTAINS(refusal({}), "no program");
  CHECK_CONTAINS(refusal({.program = &kFirstSample, .set = 1}), "set 1");
  CHECK_CONTAINS(refusal({.program = &kFirstSample, .pulses = 257}), "from 1 to 256");
  CHECK_CONTAINS(refusal({&kFirstSample}, {.moments = true}), "2 values, but set 0 has 3 signals");
  CHECK_CONTAINS(node_refusal({Function::kPoint, 1}), "program 1: node 0 reads channel 1");
  CHECK_CONTAINS(node_refusal({.inputs = {1, -1, -1, -1}}), "arc from node 1");
  CHECK_CONTAINS(node_refusal({.numbers = {std::numeric_limits<float>::quiet_NaN()}}), "not from 0 to 256");
  CHECK_CONTAINS(node_refusal({static_cast<Function>(255)}), "unknown function");
  CHECK_CONTAINS(node_refusal({}, 257), "256 nodes");
  CHECK(refusal({&kFirstSample}).empty());
}

TEST_CASE("bad signals, channels and targets are refused") {
  Dice dice(11);
  Evaluator evaluator(one_thread());
  const auto refusal = [&](int length, const Channel& channel) {
    return test::error_from(
        [&] { evaluator.load_signals(0, random_signals(dice, 1, 1, length, length), std::array{channel}); });
  };
  CHECK_CONTAINS(refusal(0, {}), "has 0 samples");
  CHECK_CONTAINS(refusal(65536, {}), "1 to 65535");
  CHECK_CONTAINS(refusal(5, {.source = 1}), "channel 1");
  CHECK_CONTAINS(refusal(5, {.weights = {9}}), "weights");
  CHECK_CONTAINS(refusal(5, {.scale = 0}), "scale");
  CHECK_CONTAINS(test::error_from([&] { evaluator.load_target(0, std::array{65537}); }), "values must be");
  CHECK_CONTAINS(test::error_from([&] { evaluator.load_target(0, std::array{1, 1}, std::array{1 << 30, 1}); }),
                 "add up");
}

TEST_CASE("programs survive their file exactly") {
  const ProgramFile file{solved_cases()[1].problem.programs, 7};
  const test::Scratch scratch;
  save_programs(scratch / "programs.json", file);
  const ProgramFile loaded = load_programs(scratch / "programs.json");
  CHECK(loaded.pulses == 7);
  CHECK(loaded.programs == file.programs);
}

}  // namespace evopulse::np::test_cases
