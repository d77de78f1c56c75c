// Manufactured problems for the boosted recipe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>

namespace evopulse::np::boosted {

// Class c is a triangle wave of 2 + 2c periods at a random phase, in noise. So no single sample tells the class.
struct Waves {
  std::vector<std::size_t> class_sizes{12, 12, 12};
  std::size_t shortest = 48;
  std::size_t longest = 48;
  std::size_t channels = 1;  // all but the last hold only noise
  double noise = 0.2;
};

inline std::vector<float> wave_of(const Waves& waves, std::size_t own_class, Random& random) {
  const std::size_t length = waves.shortest + random.below(waves.longest - waves.shortest + 1);
  std::vector<float> samples(waves.channels * length);
  for (float& sample : samples) sample = static_cast<float>(waves.noise * random.normal());
  const double phase = random.uniform();
  for (std::size_t i = 0; i < length; ++i) {
    const double turns = phase + static_cast<double>((2 + 2 * own_class) * i) / static_cast<double>(length);
    const double part = turns - static_cast<int>(turns);
    samples[samples.size() - length + i] += static_cast<float>(part < 0.5 ? 4 * part - 1 : 3 - 4 * part);
  }
  return samples;
}

// `make(class, random)` gives the samples of one signal.
template <class Make>
std::shared_ptr<Dataset> dataset_of(const Waves& waves, std::uint64_t seed, Make make) {
  auto data = std::make_shared<Dataset>();
  data->channels = waves.channels;
  Random random(RandomKey{seed});
  std::vector<std::string> labels;
  for (std::size_t own_class = 0; own_class < waves.class_sizes.size(); ++own_class) {
    labels.insert(labels.end(), waves.class_sizes[own_class], std::to_string(own_class));
    while (data->size() < labels.size()) add_signal(*data, make(own_class, random));
  }
  set_labels(*data, labels);
  return data;
}

template <class Make>
Problem problem_of(const Waves& waves, Make make) {
  return {.training = dataset_of(waves, 1, make), .test = dataset_of(waves, 2, make)};
}

inline Problem problem_of(const Waves& waves = {}) {
  return problem_of(waves, [&](std::size_t own_class, Random& random) { return wave_of(waves, own_class, random); });
}

inline Run run_of(const Problem& problem, const Settings& settings, const Control& control = {}) {
  return train(problem, {settings}, control).runs.at(0);
}

inline double result_of(const Run& run, std::string_view name) {
  return to_number(value_of(run.results, name)).value();
}

}  // namespace evopulse::np::boosted
