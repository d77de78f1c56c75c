// The signals of the paper's experiment.
#include <evopulse/np/train.hpp>

namespace evopulse::np {
namespace {

constexpr std::array<double, 3> kLevels{171, 128, 85};
constexpr double kNoise = 12;
constexpr std::size_t kManufacturedLength = 256;

std::shared_ptr<const Dataset> manufacture(RandomKey key, std::uint32_t count) {
  Dataset data{.classes = {"high", "middle", "low"}};
  data.samples.reserve(count * kManufacturedLength);
  std::array<float, kManufacturedLength> samples{};
  for (std::uint32_t signal = 0; signal < count; ++signal) {
    const std::uint32_t label = signal % kLevels.size();
    Random random(key, 0, signal);
    for (float& sample : samples) sample = static_cast<float>(kLevels[label] + kNoise * random.normal());
    add_signal(data, samples);
    data.labels.push_back(label);
  }
  return std::make_shared<const Dataset>(std::move(data));
}

}  // namespace

Problem manufactured_problem(std::uint64_t seed) {
  constexpr std::uint64_t kSignalsBranch = ~std::uint64_t{0};  // no island has this number
  const RandomKey key = RandomKey{seed}.split(kSignalsBranch);
  return {manufacture(key.split(0), 210), manufacture(key.split(1), 900)};
}

}  // namespace evopulse::np
