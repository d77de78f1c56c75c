#include "host/np/boosted/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace evopulse::np::boosted {
namespace {

constexpr double kWarp = 0.02;   // the deviation of each end's shift, as a share of the length
constexpr double kWobble = 0.3;  // and that of the weight on the difference between two other signals
constexpr double kMostMixedIn = 0.3;
constexpr double kWidestPatch = 0.5;
constexpr double kPatchEdge = 0.1;

// Linear interpolation at a share of the length.
double sample_at(std::span<const Sample> samples, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(samples.size() - 1);
  const auto left = static_cast<std::size_t>(place);
  const double step = samples[std::min(left + 1, samples.size() - 1)] - samples[left];
  return samples[left] + step * (place - static_cast<double>(left));
}

// How much of another signal a copy takes along its length: none, a little throughout, or all of it in one patch.
class Blend {
 public:
  explicit Blend(Random& random) : kind_(random.below(3)), size_(random.uniform()), centre_(random.uniform()) {}

  double at(double share) const {
    if (kind_ == 0) return 0;
    if (kind_ == 1) return size_ * kMostMixedIn;
    return std::clamp((size_ * kWidestPatch / 2 - std::abs(share - centre_)) / kPatchEdge + 0.5, 0.0, 1.0);
  }

 private:
  std::uint32_t kind_;
  double size_;
  double centre_;
};

void append_copy(Signals& signals, std::size_t original, std::size_t originals, Random& random) {
  const double start = kWarp * random.normal();
  const double end = 1 + kWarp * random.normal();
  const double wobble = kWobble * random.normal();
  const Blend blend(random);
  const std::size_t second = random.below(originals);
  const std::size_t third = random.below(originals);
  const std::size_t length = signals.length(original);
  const std::span<Sample> copy = signals.append(length);
  for (std::size_t channel = 0; channel < signals.channels; ++channel) {
    const std::array sources{signals.channel(original, channel), signals.channel(second, channel),
                             signals.channel(third, channel)};
    for (std::size_t i = 0; i < length; ++i) {
      const double share = static_cast<double>(i) / static_cast<double>(std::max<std::size_t>(length - 1, 1));
      const double own = sample_at(sources[0], start + (end - start) * share);
      const double other = sample_at(sources[1], share);
      const double value = own + blend.at(share) * (other - own) + wobble * (sample_at(sources[2], share) - other);
      copy[channel * length + i] = to_sample(static_cast<float>(value / 256));
    }
  }
}

}  // namespace

Corpus::Corpus(const Backend& backend, const Dataset& data)
    : backend_(backend), data_(data), preparation_(fit_preparation(backend, data)) {}

Labelled Corpus::range(std::size_t begin, std::size_t end) const {
  const auto labels = std::span(data_.labels).subspan(begin, end - begin);
  return {prepare(backend_, preparation_, data_, begin, end - begin), {labels.begin(), labels.end()}};
}

Labelled Corpus::balanced_sample(std::size_t count, RandomKey key) const {
  std::vector<std::vector<std::size_t>> unused(classes());
  for (std::size_t signal = 0; signal < size(); ++signal) unused[data_.labels[signal]].push_back(signal);
  std::vector<std::size_t> chosen;
  Random random(key);
  for (std::size_t turn = 0; chosen.size() < std::min(count, size()); ++turn) {
    std::vector<std::size_t>& members = unused[turn % classes()];
    if (members.empty()) continue;
    chosen.push_back(std::exchange(members[random.below(members.size())], members.back()));
    members.pop_back();
  }
  Dataset part = subset(data_, chosen);
  return {prepare(backend_, preparation_, part), std::move(part.labels)};
}

std::size_t mean_length(const Signals& signals) { return signals.samples.size() / signals.channels / signals.size(); }

void add_copies(Labelled& sample, std::size_t count, RandomKey key) {
  const std::size_t originals = sample.size();
  Random random(key);
  while (sample.size() < count) {
    const std::size_t original = sample.size() % originals;
    append_copy(sample.signals, original, originals, random);
    sample.labels.push_back(sample.labels[original]);
  }
}

}  // namespace evopulse::np::boosted
