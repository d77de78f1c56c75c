#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "kernels/ant/food.hpp"
#include "kernels/ant/gpu/gpu_scorer.hpp"
#include "tests/ant/emulated_device.hpp"
#include "tests/ant/samples.hpp"
#include "tests/support/test.hpp"

namespace evopulse::ant {
namespace {

struct Case {
  std::vector<Trail> trails;
  Population ants;
  std::vector<std::int32_t> expected = reference_scores(trails, ants);
};

// Between them, these take every way of finding food: hashed, listed, in shared memory and in global memory.
std::vector<Trail> awkward_trails(Random& random, int kind) {
  const auto side = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
  switch (kind % 6) {
    case 0:
      return {random_trail(random, side(3), side(3), 0.7, side(20)), random_trail(random, 1, 1, 0, 5)};
    case 1:
      return {random_trail(random, side(24), side(24), 0.35, 60), random_trail(random, 9, 7, 0.5, 0)};
    case 2:
      return {random_trail(random, 40 + side(40), 40 + side(40), 0.6, 70)};
    case 3:
      return {random_trail(random, 2, 300 + side(900), 0.1, 50), random_trail(random, 300 + side(900), 1, 0.2, 50)};
    case 4:
      return {random_trail(random, 128, 128, 0.2, 20), random_trail(random, 300, 300, 0.5, 40)};
    default:
      return with_steps(load_trails({"john-muir", "santa-fe", "los-altos", "john-muir"}), 41);
  }
}

const std::vector<Case>& scoring_cases() {
  static const std::vector<Case> cases = [] {
    Random random(RandomKey{2});
    std::vector<Case> made;
    for (int hidden = 0; hidden <= kMostHidden; ++hidden) {
      const int kinds = hidden <= 17 ? 3 : 1;
      for (int kind = 0; kind < kinds; ++kind) {
        const std::size_t count = 1 + random.below(hidden <= 17 ? 300 : 70);
        made.push_back({awkward_trails(random, hidden + (2 * kind)), random_ants(random, count, hidden)});
      }
    }
    // The hashed trails have code for each number of words.
    for (int food = 8; food <= FoodHash::kSlots; food += 16) {
      made.push_back({{random_trail(random, 23, 21, food / (23.0 * 21), 120)}, random_ants(random, 70, 2)});
    }
    made.push_back({{random_trail(random, 200, 200, 0.9, 70'000)}, random_ants(random, 20, 2)});
    made.push_back({{random_trail(random, kMostSide, 5, 0.9, 40'000)}, random_ants(random, 20, 0)});
    made.push_back({load_trails({"los-altos"}), random_ants(random, 100, 5)});
    return made;
  }();
  return cases;
}

void check_scoring(const std::function<std::vector<std::int32_t>(const Case&)>& score) {
  for (const Case& one : scoring_cases()) {
    INFO(fmt::format("{} hidden units on {} by {}", one.ants.hidden, one.trails[0].width, one.trails[0].height));
    CHECK(score(one) == one.expected);
  }
}

AntSource source_of(const Population& ants) {
  return [&ants](std::size_t first, std::size_t count, Octet* rows) {
    const std::size_t size = weight_count(ants.hidden);
    pack(std::span(ants.weights).subspan(first * size, count * size), ants.hidden, rows);
  };
}

std::vector<std::shared_ptr<Device>> all_devices() {
  std::vector<std::shared_ptr<Device>> all{make_emulated_device()};
  if (const auto gpu = test::gpu()) all.push_back(open_device(Backend(*gpu)));
  return all;
}

TEST_CASE("The sample ants eat") {
  std::size_t eaters = 0;
  std::size_t ants = 0;
  for (const Case& one : scoring_cases()) {
    eaters += std::ranges::count_if(one.expected, [](int score) { return score > 1; });
    ants += one.expected.size();
  }
  CHECK(eaters > ants / 5);
}

TEST_CASE("Every SIMD target scores as the reference does") {
  const Backend backend({BackendKind::cpu, 0, 3});
  test::for_each_simd_target([&](const std::string& name) {
    INFO(name);
    check_scoring([&](const Case& one) { return Evaluator(one.trails, backend).score(one.ants); });
  });
}

TEST_CASE("The GPU's threads score as the reference does") {
  const Backend host({BackendKind::cpu});
  for (const auto& device : all_devices()) {
    check_scoring([&](const Case& one) {
      std::vector<std::int32_t> scores(one.ants.size());
      GpuScorer(one.trails, device, host, 20'000).score(source_of(one.ants), one.ants.hidden, scores);
      return scores;
    });
  }
}

TEST_CASE("With little scratch memory, GPU threads walk several ants each, and leave it clean") {
  Random random(RandomKey{3});
  const std::vector<Trail> trails{random_trail(random, 70, 70, 0.5, 50), random_trail(random, 90, 50, 0.2, 50)};
  for (const auto& device : all_devices()) {
    Walker walker(trails, *device, 200'000);
    for (const int hidden : {3, 20, 40, 4}) {
      const Population ants = random_ants(random, 100 * hidden % 1100, hidden);
      Rows rows(ants.size() * octet_count(hidden));
      pack(ants.weights, hidden, rows.data());
      DeviceArray<Octet> device_rows(*device);
      DeviceArray<std::int32_t> device_scores(*device);
      walker.walk({hidden, ants.size(), device_rows.assign(rows), device_scores.reserve(ants.size())});
      std::vector<std::int32_t> scores(ants.size());
      device_scores.read(scores);
      CHECK(scores == reference_scores(trails, ants));
    }
  }
}

template <class Weight>
void check_in_place(const std::shared_ptr<Device>& device, WeightType type, Weight unit, Weight bad) {
  Random random(RandomKey{4});
  const Population ants = random_ants(random, 333, 3);
  std::vector<Weight> weights(ants.weights.begin(), ants.weights.end());
  for (Weight& weight : weights) weight *= unit;
  DeviceArray<Weight> device_weights(*device);
  DeviceArray<std::int32_t> device_scores(*device);
  GpuScorer scorer(load_trails({}), device, Backend({BackendKind::cpu}), 1000);
  const DeviceAnts given{device_weights.assign(weights), type, ants.size(), ants.hidden};
  CHECK(device->holds(given.weights));
  CHECK(!device->holds(weights.data()));
  CHECK(!scorer.score_in_place(given, device_scores.reserve(ants.size())));
  std::vector<std::int32_t> scores(ants.size());
  device_scores.read(scores);
  CHECK(scores == reference_scores(load_trails({}), ants));

  weights[9000] = weights[7001] = weights[7002] = bad;
  device_weights.write(weights);
  CHECK(scorer.score_in_place(given, device_scores.data()) == 7001U);
}

TEST_CASE("Weights in GPU memory are rounded, checked and scored there") {
  for (const auto& device : all_devices()) {
    check_in_place<std::int16_t>(device, WeightType::int16, 1, kOne + 1);
    check_in_place<float>(device, WeightType::float32, 1.0F / kOne, std::numeric_limits<float>::quiet_NaN());
    check_in_place<double>(device, WeightType::float64, 1.0 / kOne, -1.0000001);
  }
  Evaluator on_cpu(load_trails({}), Backend({BackendKind::cpu}));
  CHECK_CONTAINS(test::error_from([&] { on_cpu.score_on_device({}); }), "cuda");
}

TEST_CASE("Every SIMD target breeds as the reference does") {
  Random random(RandomKey{5});
  for (const int hidden : {0, 1, 5, 6, 17, 64}) {
    const std::size_t octets = octet_count(hidden);
    Rows parents(7 * octets);
    pack(random_ants(random, 7, hidden).weights, hidden, parents.data());
    for (const int spread : {0, 204, 30 * kOne}) {
      const Lineage lineage{0xfedcba9876543210, 2'000'000'000, 7, spread, spread != 204};
      const auto bred = [&](BackendKind kind, int generation) {
        Rows rows(101 * octets);
        breed(kind, {lineage, hidden, generation, parents.data()}, 1'714'285'700, 101, rows.data());
        return std::vector(weights_of(rows.data()), weights_of(rows.data() + rows.size()));
      };
      const auto first = bred(BackendKind::reference, 1);
      const auto later = bred(BackendKind::reference, 9);
      test::for_each_simd_target([&](const std::string& name) {
        INFO(name);
        CHECK((bred(BackendKind::cpu, 1) == first && bred(BackendKind::cpu, 9) == later));
      });
    }
  }
}

TEST_CASE("Decimals round to the nearest 1024th, ties to even") {
  std::vector<double> doubles;
  std::vector<std::int16_t> expected;
  for (int quarters = -4 * kOne; quarters < 4 * kOne; ++quarters) doubles.push_back(quarters / (4.0 * kOne));
  doubles.resize(round_up<std::size_t>(doubles.size(), weight_count(1)), 1);
  expected.reserve(doubles.size());
  for (const double decimal : doubles) expected.push_back(static_cast<std::int16_t>(std::nearbyint(decimal * kOne)));
  const std::vector<float> floats(doubles.begin(), doubles.end());
  test::for_each_simd_target([&](const std::string& /*name*/) {
    Rows rows(doubles.size());
    std::vector<std::int16_t> rounded(doubles.size());
    for (const bool is_float : {false, true}) {
      CHECK((is_float ? pack(floats, 1, rows.data()) : pack(doubles, 1, rows.data())));
      unpack(rows.data(), 1, rounded);
      CHECK((rounded == expected));
    }
  });
}

TEST_CASE("An evaluator names the first bad weight, and works on afterwards") {
  for (const BackendOptions& options : test::all_backends()) {
    Evaluator evaluator(load_trails({}), Backend(options));
    std::vector<float> weights(1000 * weight_count(1), 0.75F);
    std::vector<std::int32_t> scores(1000);
    weights[(700 * 12) + 6] = weights.back() = std::numeric_limits<float>::quiet_NaN();
    CHECK_CONTAINS(test::error_from([&] { evaluator.score(weights, 1, scores); }), "weights[700][1][2] is nan");
    CHECK_CONTAINS(test::error_from([&] { evaluator.score(weights, 2, scores); }), "1000 x 4 x 5");
    CHECK_CONTAINS(test::error_from([&] { evaluator.score(Ant{0, {0, 0, 1025, 0, 0, 0}}); }), "[-1024, 1024]");
    CHECK(evaluator.score(Ant{0, {0, 0, kOne, 0, 0, 0}}) == 10);
    CHECK(evaluator.score(Population{3, {}}).empty());
  }
}

TEST_CASE("The built-in trails are sparse enough for vector registers") {
  for (const std::string_view name : builtin_trails()) CHECK(hash_food(number_food(load_trail(std::string(name)))));
}

}  // namespace
}  // namespace evopulse::ant
