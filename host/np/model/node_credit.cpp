// The credit that a model keeps for its pictures. One pass serves all classes, as a node may be shared by them.
#include <algorithm>
#include <cmath>
#include <mutex>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "host/np/model/tap_reader.hpp"

namespace evopulse::np {
namespace {

constexpr std::size_t kCreditSignals = 256;
constexpr std::size_t kLeastOfClass = 4;

// As many signals of each class as the others allow, spread evenly over its own.
std::vector<std::size_t> credit_sample(std::span<const std::uint32_t> labels, std::size_t classes) {
  std::vector<std::vector<std::size_t>> members(classes);
  for (std::size_t signal = 0; signal < labels.size(); ++signal) {
    if (labels[signal] >= classes) throw InputError("a training label is not one of the model's classes");
    members[labels[signal]].push_back(signal);
  }
  std::vector<std::size_t> sample;
  for (const auto& own : members) {
    const std::size_t count = std::min(own.size(), std::max(kCreditSignals / classes, kLeastOfClass));
    for (std::size_t index = 0; index < count; ++index) sample.push_back(own[index * own.size() / count]);
  }
  return sample;
}

struct SideSums {
  std::int64_t count = 0;
  std::int64_t sum = 0;
  std::int64_t squares = 0;

  void add(std::int64_t value) { *this = {count + 1, sum + value, squares + (value * value)}; }
};

// The correlation with a target of 1 for `own` and 0 for the rest, the two sides weighing the same.
double balanced_r_squared(const SideSums& own, const SideSums& all) {
  const std::int64_t rest = all.count - own.count;
  const Moments moments{.wr = (rest * own.sum) + (own.count * (all.sum - own.sum)),
                        .wrr = (rest * own.squares) + (own.count * (all.squares - own.squares)),
                        .wry = rest * own.sum};
  const std::int64_t side = rest * own.count;
  return side == 0 ? 0 : fit_line(moments, {.w = 2 * side, .wy = side, .wyy = side}).r_squared;
}

float credit_from(std::span<const SideSums> by_class, std::int32_t own_class) {
  SideSums all;
  for (const SideSums& own : by_class) all = {all.count + own.count, all.sum + own.sum, all.squares + own.squares};
  double best = 0;
  for (const SideSums& own : own_class == kAllClasses ? by_class : by_class.subspan(own_class, 1)) {
    best = std::max(best, balanced_r_squared(own, all));
  }
  return static_cast<float>(std::round(std::sqrt(std::min(best, 1.0)) * 1000) / 1000);
}

}  // namespace

void measure_credit(const Backend& backend, Model& model, const Signals& signals,
                    std::span<const std::uint32_t> labels) {
  validate(model);
  validate(signals);
  if (labels.size() != signals.size()) throw InputError("credit needs a label for each signal");
  const std::size_t classes = model.classes().size();
  model.notes.resize(model.programs.size());
  std::vector<Tap> nodes;
  for (std::uint32_t program = 0; program < model.programs.size(); ++program) {
    model.notes[program].credit.clear();
    for (std::int32_t node = 0; node < std::ssize(model.programs[program].nodes); ++node)
      nodes.push_back({program, node});
  }

  TapReader reader(backend, model, nodes);
  const std::vector<std::size_t> sample = credit_sample(labels, classes);
  std::vector<SideSums> sums(nodes.size() * classes);
  std::mutex mutex;
  for (std::size_t first = 0; first < sample.size();) {
    const std::size_t count =
        reader.batch_size(first, sample.size(), [&](std::size_t at) { return signals.length(sample[at]); });
    const auto batch = std::span(sample).subspan(first, count);
    reader.read(chosen_signals(signals, batch), [&](const TapReader::Block& block) {
      const std::scoped_lock lock(mutex);
      for (std::size_t tap = 0; tap < block.taps.size(); ++tap) {
        for (std::size_t at = 0; at < block.signals; ++at) {
          sums[(block.taps[tap] * classes) + labels[batch[block.first_signal + at]]].add(block.values[tap][at]);
        }
      }
    });
    first += count;
  }
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    ProgramNotes& notes = model.notes[nodes[index].program];
    notes.credit.push_back(credit_from(std::span(sums).subspan(index * classes, classes), notes.own_class));
  }
}

}  // namespace evopulse::np
