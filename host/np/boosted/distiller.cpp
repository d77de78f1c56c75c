// The small orchestra. A few dozen labels cannot guide a hard search, but a large orchestra's scores on hundreds of
// warped copies can: the small one learns to imitate those.
#include <algorithm>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "host/np/boosted/builder.hpp"
#include "host/np/boosted/selection.hpp"
#include "host/np/model/tap_reader.hpp"

namespace evopulse::np::boosted {
namespace {

constexpr std::size_t kMostLessons = 4096;
constexpr std::size_t kLessonsWithCopies = 512;
constexpr std::size_t kLessonsPerTap = 3;
constexpr std::size_t kMostLessonValues = std::size_t{1} << 22U;
constexpr double kLessonPenalty = 0.03;

constexpr std::size_t kMostEvolvingValues = std::size_t{1} << 18U;
constexpr std::size_t kMostEvolving = 2048;
constexpr std::size_t kFewestEvolving = 64;

constexpr std::size_t kKeptOfPool = 8;
constexpr std::size_t kFreshChannels = 32;

// What a gain is worth for what it adds to a prediction's time.
constexpr double kNewChannelWorth = 0.4;
constexpr double kRunWorth = 0.7;     // the exported C cannot vectorise a RUN
constexpr double kLeastWorth = 1e-4;  // of the scores' variance; a program rather stays short

// A tap of one of the pools' programs, with the nodes that it needs.
struct Candidate {
  Program part;
  bool taken = false;
};

std::vector<Candidate> candidates_of(std::span<const Program> programs) {
  std::vector<Candidate> candidates;
  for (const Tap& tap : taps_of(programs)) {
    const Program& program = programs[tap.program];
    candidates.push_back({pruned(program, live_nodes(program, NodeSet().set(tap.node)))});
  }
  return candidates;
}

double worth_of(double gain, const Program& part, const std::vector<bool>& in_use) {
  double worth = gain / static_cast<double>(part.nodes.size());
  for (const Node& node : part.nodes) {
    if (is_tapped(node) && !in_use[node.channel]) worth *= kNewChannelWorth;
    if (node.function == Function::kRun) worth *= kRunWorth;
  }
  return worth;
}

void graft(Program& program, const Program& part) {
  const auto start = static_cast<std::int16_t>(program.nodes.size());
  for (Node node : part.nodes) {
    for (std::int16_t& input : node.inputs) input = input == kNoInput ? kNoInput : input + start;
    program.nodes.push_back(node);
  }
}

class Distiller final : public Builder {
 public:
  Distiller(const Backend& backend, Labelled lessons, Matrix scores, Blueprint blueprint)
      : backend_(backend),
        blueprint_(std::move(blueprint)),
        search_(backend, blueprint_.rules, blueprint_.effort),
        lessons_(std::move(lessons)),
        evolving_(slice(lessons_.signals, 0, evolving_size(lessons_))),
        scores_(std::move(scores)),
        targets_(scores_),
        biases_(centre_columns(targets_)),
        variation_(std::max(sum_of_squares(targets_), 1e-30)),
        ridge_(backend, targets_, kLessonPenalty * static_cast<double>(lessons_.size())) {}

  Section propose() override {
    const RandomKey key = blueprint_.key.split(sections_.size());
    Random random(key);
    std::vector<Channel> channels = joined(sections_).channels;
    std::vector<bool> in_use(channels.size(), true);
    std::vector<std::uint16_t> sources(channels.size());
    std::ranges::transform(channels, sources.begin(), &Channel::source);
    std::ranges::copy(draw_channels(backend_, evolving_, kFreshChannels, sources, random),
                      std::back_inserter(channels));
    in_use.resize(channels.size());

    const Bank bank(channels, evolving_, blueprint_.rules.functions, random);
    const std::vector<std::int32_t> classes = draw_classes(random);
    const Round round{bank, evolving_, ridge_.residuals(), classes, channels.size(), key};
    const Section evolved{channels, search_.evolve(round, kKeptOfPool)};
    ForwardSelection selection(backend_, ridge_, TapScaling().add(backend_, measure(evolved)));
    std::vector<Candidate> candidates = candidates_of(evolved.programs);

    Section section;
    for (std::size_t count = 0; count < blueprint_.programs_in(sections_.size()); ++count) {
      section.programs.push_back(compose(selection, candidates, in_use));
      section.own_classes.push_back(kAllClasses);
    }
    section.channels = keep_used_channels(section.programs, channels);
    return section;
  }

  Standing add(Section section) override {
    ridge_.add(scaling_.add(backend_, measure(sections_.emplace_back(std::move(section)))));
    return {accuracy_of(scores_, ridge_.residuals(), lessons_.labels), sum_of_squares(ridge_.residuals()) / variation_};
  }

  const std::vector<Section>& sections() const override { return sections_; }

  Weights round_weights() const override { return scaling_.unscale(ridge_.weights(), biases_); }

 private:
  static std::size_t evolving_size(const Labelled& lessons) {
    const std::size_t affordable = kMostEvolvingValues / mean_length(lessons.signals);
    return std::min(lessons.size(), std::clamp(affordable, kFewestEvolving, kMostEvolving));
  }

  Matrix measure(const Section& section) const {
    return measure_taps(backend_, section, lessons_.signals, blueprint_.rules.pulses);
  }

  // A class for each pool, in proportion to what is left to explain of it.
  std::vector<std::int32_t> draw_classes(Random& random) const {
    std::vector<double> totals = column_squares(ridge_.residuals());
    std::partial_sum(totals.begin(), totals.end(), totals.begin());
    const double offset = random.uniform();
    std::vector<std::int32_t> classes;
    for (std::size_t pool = 0; pool < kDistillingPools; ++pool) {
      const double mark = totals.back() * (static_cast<double>(pool) + offset) / kDistillingPools;
      classes.push_back(
          static_cast<std::int32_t>(std::lower_bound(totals.begin(), totals.end() - 1, mark) - totals.begin()));
    }
    return classes;
  }

  // Fills one program with the candidates that are worth most.
  Program compose(ForwardSelection& selection, std::span<Candidate> candidates, std::vector<bool>& in_use) const {
    Program program;
    while (true) {
      const std::size_t room = blueprint_.rules.breeding.max_nodes - program.nodes.size();
      std::optional<std::size_t> best;
      double most = program.nodes.empty() ? -1 : kLeastWorth * variation_;
      for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (candidates[index].taken || candidates[index].part.nodes.size() > room) continue;
        const double worth = worth_of(selection.gain(index), candidates[index].part, in_use);
        if (worth > most) best = index;
        most = std::max(most, worth);
      }
      if (!best) return program;
      selection.take(*best);
      candidates[*best].taken = true;
      graft(program, candidates[*best].part);
      for (const Node& node : program.nodes) in_use[node.channel] = in_use[node.channel] || is_tapped(node);
    }
  }

  Backend backend_;
  Blueprint blueprint_;
  Search search_;
  Labelled lessons_;
  Signals evolving_;  // the first of the lessons
  Matrix scores_;
  Matrix targets_;  // the scores less their means
  std::vector<double> biases_;
  double variation_;
  GrowingRidge ridge_;
  TapScaling scaling_;
  std::vector<Section> sections_;
};

}  // namespace

Labelled lessons_for(const Corpus& training, std::size_t taps, RandomKey key) {
  const std::size_t affordable = kMostLessonValues / (training.mean_length() * training.channels());
  const std::size_t needed = std::min(kLessonsPerTap * taps, kMostLessons);
  Labelled lessons = training.balanced_sample(std::max(needed, std::min(affordable, kMostLessons)), key.split(0));
  add_copies(lessons, std::max(needed, std::min(affordable, kLessonsWithCopies)), key.split(1));
  return lessons;
}

std::unique_ptr<Builder> make_distiller(const Backend& backend, Labelled lessons, Matrix scores, Blueprint blueprint) {
  return std::make_unique<Distiller>(backend, std::move(lessons), std::move(scores), std::move(blueprint));
}

}  // namespace evopulse::np::boosted
