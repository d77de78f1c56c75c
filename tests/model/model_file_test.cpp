#include <algorithm>

#include "tests/model/models.hpp"

namespace evopulse::np::test_cases {
namespace {

bool same_model(const Model& a, const Model& b) {
  return a.recipe == b.recipe && a.classes() == b.classes() && a.schema.length == b.schema.length &&
         a.preparation == b.preparation && a.channels == b.channels && a.programs == b.programs && a.notes == b.notes &&
         a.pulses == b.pulses && a.readout == b.readout;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("a model file reads back exactly") {
  const unsigned seed = GENERATE(0, 1, 2, 3);
  Model model = random_model(seed, 20, 3 * seed);
  if (seed == 1) model.notes.clear();
  const test::Scratch scratch;
  save_model(scratch / "model.json", model);
  CHECK(same_model(load_model(scratch / "model.json"), model));
  CHECK(model_to_text(load_model(scratch / "model.json")) == model_to_text(model));
}

TEST_CASE("a stored model of version 1, with every built-in function, keeps its scores") {
  const Model model = load_model(test::source_path("tests/model/version_1.json"));
  const Dataset data = dataset_of({{0.5F, -1, 2, 1.25F, 0, -2, 1, 0.75F, -0.5F, 3, 1, -1.5F}}, 2);
  CHECK(predict(one_thread(), model, data).scores == std::vector{11648513482.0, -17143532417.0});
}

TEST_CASE("a model survives other line ends and a byte-order mark") {
  const Model model = random_model(4, 3, 2);
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : model_to_text(model)) text += letter == '\n' ? "\r\n  " : std::string(1, letter);
  CHECK(same_model(model_from_text(text), model));
}

TEST_CASE("a truncated or damaged file is refused, or still means the same") {
  const Model model = random_model(5, 2, 2);
  const std::string text = model_to_text(model);
  Dice dice(6);
  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    INFO("at byte " << at);
    CHECK_CONTAINS(test::error_from([&] { model_from_text(text.substr(0, at), "cut.json"); }), "cut.json: ");
    std::string damaged = text;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << dice.among({0, 0, 1, 2, 3, 5, 7})));
    bool same = false;
    const bool refused = !test::error_from([&] { same = same_model(model_from_text(damaged), model); }).empty();
    CHECK((refused || same));
  }
}

TEST_CASE("an edited model needs no checksum, but its parts must fit") {
  Model model{.schema = {.classes = {"a", "b"}},
              .preparation = Preparation(1),
              .programs = {{{{.function = Function::kPoint}}}},
              .readout = {{Tap{0, 0}}, {3}, {5, 6}, {7, 8}}};
  const std::string text = replaced(model_to_text(model), "checksum", "comment");
  CHECK(model_from_text(replaced(text, "[5,6]", "[5,-9]")).readout.weights[1] == -9);
  const auto refusal = [&](std::string_view from, std::string_view to) {
    return test::error_from([&] { model_from_text(replaced(text, from, to)); });
  };
  CHECK_CONTAINS(refusal("[5,6]", "[5]"), "a weight for each class");
  CHECK_CONTAINS(refusal("[5,6]", "[5,32768]"), "a weight");
  CHECK_CONTAINS(refusal("[5,6]", std::string(100'000, '[') + std::string(100'000, ']')), "nested");
  CHECK_CONTAINS(refusal("[0,0,3", "[1,0,3"), "does not exist");
  CHECK_CONTAINS(refusal("[0,0,3", "[0,1,3"), "does not exist");
  CHECK_CONTAINS(refusal("[0,0,3", "[0,0,15"), "shift");
  CHECK_CONTAINS(refusal("[7,8]", "[7,9223372036854775807]"), "bias");
  CHECK_CONTAINS(refusal("\"POINT\"", "\"POINT\",\"channel\":1"), "program 0: node 0 reads channel 1");
  CHECK_CONTAINS(refusal("\"pulses\": 20", "\"pulses\": 0"), "pulses");
  CHECK_CONTAINS(refusal("\"gain\":1.0", "\"gain\":1e99"), "gain");
  CHECK_CONTAINS(refusal("\"version\": 1", "\"version\": 2"), "newer");
}

}  // namespace
}  // namespace evopulse::np::test_cases
