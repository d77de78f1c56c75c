// Trains a classifier that tells smooth signals from rough ones, with ROUGHNESS as its only view of them.
#include <iostream>
#include <memory>

#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>

using namespace evopulse;

// Both classes have the same mean and deviation.
std::shared_ptr<Dataset> make_signals(std::uint64_t seed) {
  auto data = std::make_shared<Dataset>();
  std::vector<std::string> labels;
  Random random(RandomKey{seed});
  for (int index = 0; index < 60; ++index) {
    const bool smooth = index % 2 == 0;
    std::vector<float> samples{static_cast<float>(random.normal())};
    while (samples.size() < 100) {
      const double noise = random.normal();
      samples.push_back(static_cast<float>(smooth ? (0.8 * samples.back()) + (0.6 * noise) : noise));
    }
    add_signal(*data, samples);
    labels.emplace_back(smooth ? "smooth" : "rough");
  }
  set_labels(*data, labels);
  return data;
}

int main() {
  const np::Settings settings{.functions = "ROUGHNESS,ADD,SUBTRACT", .programs_per_class = 1};
  const Run run = np::train({.training = make_signals(1), .test = make_signals(2)}, {settings}).runs[0];
  np::save_model("model.json", np::model_from_text(run.best));
  std::cout << "test accuracy " << to_text(value_of(run.results, "test_accuracy")) << '\n';
}
