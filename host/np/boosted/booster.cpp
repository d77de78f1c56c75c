// The large orchestra. Greedy selection overfits a few dozen signals, so it has many lightly selected programs, and
// each round aims at the residuals that signals have when they are held out.
#include <algorithm>
#include <set>
#include <utility>

#include "host/np/boosted/builder.hpp"
#include "host/np/boosted/calibration.hpp"

namespace evopulse::np::boosted {
namespace {

constexpr std::size_t kMostSampled = 1024;
constexpr std::size_t kMostSampledValues = std::size_t{1} << 19U;
constexpr std::size_t kFewestSampled = 64;
constexpr std::size_t kSignalsPerBlock = 1024;
constexpr std::size_t kProvingTaps = 32;
constexpr double kRoundPenalty = 0.03;
constexpr std::size_t kFewestChannels = 8;  // in a round, which otherwise has one for each program
constexpr std::size_t kChannelsOfPool = 4;  // few enough to stay in the cache

// 1 for a signal's own class and -1 for the others.
Matrix targets_of(std::span<const std::uint32_t> labels, std::size_t classes) {
  Matrix targets(labels.size(), classes);
  for (std::size_t signal = 0; signal < labels.size(); ++signal) {
    std::ranges::fill(targets.row(signal), -1);
    targets(signal, labels[signal]) = 1;
  }
  return targets;
}

class Booster final : public Builder {
 public:
  Booster(const Backend& backend, const Corpus& training, Blueprint blueprint)
      : backend_(backend),
        training_(training),
        blueprint_(std::move(blueprint)),
        search_(backend, blueprint_.rules, blueprint_.effort),
        sample_(training.balanced_sample(sample_size(training), blueprint_.key.split(0))),
        targets_(targets_of(sample_.labels, training.classes())),
        ridge_(backend, targets_),
        residuals_(targets_) {
    centre_columns(residuals_);
    variation_ = sum_of_squares(residuals_);
  }

  Section propose() override {
    const std::size_t round = sections_.size();
    const RandomKey key = blueprint_.key.split(1).split(round);
    Random random(key);
    Section section;
    for (std::size_t program = 0; program < blueprint_.programs_in(round); ++program) {
      section.own_classes.push_back(
          static_cast<std::int32_t>((blueprint_.programs_before(round) + program) % training_.classes()));
    }
    const std::size_t channels = std::max(kFewestChannels, section.own_classes.size());
    const Bank bank(draw_channels(backend_, sample_.signals, channels, proven_sources(), random), sample_.signals,
                    blueprint_.rules.functions, random);
    section.programs =
        search_.evolve({bank, sample_.signals, residuals_, section.own_classes, kChannelsOfPool, key}, 1);
    section.channels = keep_used_channels(section.programs, bank.channels());
    return section;
  }

  Standing add(Section section) override {
    const Section& added = sections_.emplace_back(std::move(section));
    note_best_taps(added, ridge_.add(measure(added, sample_.signals)));
    DualRidge::Fit fit = ridge_.fit(kRoundPenalty);
    coefficients_ = std::move(fit.coefficients);
    residuals_ = std::move(fit.held_out);
    return {accuracy_of(targets_, fit.residuals, sample_.labels), sum_of_squares(residuals_) / variation_};
  }

  const std::vector<Section>& sections() const override { return sections_; }

  Weights round_weights() const override { return ridge_.weights(coefficients_); }

  Weights final_weights() const override {
    Weights weights = sample_.size() == training_.size() ? ridge_.best_weights() : fit_to_all_signals();
    favour_rare_classes(weights, training_.class_sizes());
    scale_to_log_odds(weights, targets_, residuals_);
    return weights;
  }

 private:
  static std::size_t sample_size(const Corpus& training) {
    const std::size_t wanted = std::clamp(kMostSampledValues / training.mean_length(), kFewestSampled, kMostSampled);
    return std::max(wanted, 2 * training.classes());
  }

  Matrix measure(const Section& section, const Signals& signals) const {
    return measure_taps(backend_, section, signals, blueprint_.rules.pulses);
  }

  void note_best_taps(const Section& section, const Matrix& scaled_taps) {
    const std::vector<double> strengths =
        column_squares(product(backend_, targets_.transposed(), scaled_taps.transposed()));
    const std::vector<Tap> taps = taps_of(section.programs);
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      const Node& node = section.programs[taps[tap].program].nodes[taps[tap].node];
      best_taps_.emplace(strengths[tap], section.channels[node.channel].source);
      if (best_taps_.size() > kProvingTaps) best_taps_.erase(best_taps_.begin());
    }
  }

  std::vector<std::uint16_t> proven_sources() const {
    std::vector<std::uint16_t> sources;
    sources.reserve(best_taps_.size());
    for (const auto& [strength, source] : best_taps_) sources.push_back(source);
    return sources;
  }

  Weights fit_to_all_signals() const {
    const Section whole = joined(sections_);
    const std::size_t taps = taps_of(whole.programs).size();
    if (training_.size() <= taps) {
      const Labelled all = training_.range(0, training_.size());
      DualRidge ridge(backend_, targets_of(all.labels, training_.classes()));
      for (const Section& section : sections_) ridge.add(measure(section, all.signals));
      return ridge.best_weights();
    }
    PrimalRidge ridge(backend_, taps, training_.classes());
    for (std::size_t begin = 0; begin < training_.size(); begin += kSignalsPerBlock) {
      const Labelled block = training_.range(begin, std::min(begin + kSignalsPerBlock, training_.size()));
      ridge.add(measure(whole, block.signals), targets_of(block.labels, training_.classes()));
    }
    return std::move(ridge).best_weights();
  }

  Backend backend_;
  const Corpus& training_;
  Blueprint blueprint_;
  Search search_;
  Labelled sample_;
  Matrix targets_;
  DualRidge ridge_;
  Matrix coefficients_;
  Matrix residuals_;
  double variation_ = 0;
  std::vector<Section> sections_;
  std::set<std::pair<double, std::uint16_t>> best_taps_;  // the variance that each explains alone, and its source
};

}  // namespace

std::unique_ptr<Builder> make_booster(const Backend& backend, const Corpus& training, Blueprint blueprint) {
  return std::make_unique<Booster>(backend, training, std::move(blueprint));
}

double accuracy_of(const Matrix& targets, const Matrix& residuals, std::span<const std::uint32_t> labels) {
  std::size_t right = 0;
  for (std::size_t signal = 0; signal < labels.size(); ++signal) {
    const auto score = [&](std::size_t c) { return targets(signal, c) - residuals(signal, c); };
    std::size_t best = 0;
    for (std::size_t c = 1; c < targets.columns(); ++c) best = score(c) > score(best) ? c : best;
    right += best == labels[signal] ? 1 : 0;
  }
  return static_cast<double>(right) / static_cast<double>(labels.size());
}

}  // namespace evopulse::np::boosted
