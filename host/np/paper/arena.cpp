#include "host/np/paper/arena.hpp"

#include <algorithm>
#include <utility>

#include "host/np/evolution/credit_sample.hpp"

namespace evopulse::np {
namespace {

// Hands out the Evaluator's set and target numbers.
class Loader {
 public:
  explicit Loader(Evaluator& evaluator) : evaluator_(evaluator) {}

  int load(const Signals& signals) {
    evaluator_.load_signals(sets_, signals);
    return sets_++;
  }

  Exam one_against_rest(int set, std::span<const std::uint32_t> labels, std::uint32_t own) {
    constexpr std::int64_t kSideWeight = kMaxTotalWeight / 2;
    const std::int64_t owned = std::ranges::count(labels, own);
    std::vector<std::int32_t> values;
    std::vector<std::int32_t> weights;
    for (const std::uint32_t label : labels) {
      values.push_back(label == own ? kFullResponse : 0);
      weights.push_back(static_cast<std::int32_t>(kSideWeight / (label == own ? owned : std::ssize(labels) - owned)));
    }
    const int target = targets_++;
    return {set, target, evaluator_.load_target(target, values, weights)};
  }

 private:
  Evaluator& evaluator_;
  int sets_ = 0;
  int targets_ = 0;
};

// Half are of the class itself, and half are spread over the others.
std::vector<std::size_t> credit_sample(std::vector<std::size_t> by_class, std::span<const std::uint32_t> labels,
                                       std::uint32_t own) {
  const auto owned = std::ranges::equal_range(by_class, own, {}, [&](std::size_t signal) { return labels[signal]; });
  std::rotate(by_class.begin(), owned.begin(), owned.end());
  const auto rest = std::span(by_class).subspan(owned.size());
  std::vector<std::size_t> sample = evenly_spaced(std::span(by_class).first(owned.size()), kCreditSignals / 2);
  std::ranges::copy(evenly_spaced(rest, kCreditSignals - sample.size()), std::back_inserter(sample));
  return sample;
}

void load_exams(Arena& arena, Loader& loader) {
  const std::vector<std::uint32_t>& labels = arena.problem.training->labels;
  const std::vector<std::size_t> by_class = in_order_of(labels);
  const int training_set = loader.load(arena.training);
  for (std::uint32_t own = 0; own < arena.problem.training->classes.size(); ++own) {
    arena.fitness.push_back(loader.one_against_rest(training_set, labels, own));
    const std::vector<std::size_t> sample = credit_sample(by_class, labels, own);
    const int sample_set = loader.load(signals_at(arena.training, sample));
    arena.credit.push_back(loader.one_against_rest(sample_set, items_at(labels, sample), own));
  }
}

}  // namespace

std::vector<Arena> load_arenas(const Problem& problem, std::span<const std::uint64_t> seeds, const Backend& backend,
                               Evaluator& evaluator) {
  std::vector<Arena> arenas(problem.training ? 1 : seeds.size());
  std::vector<Signals> tests(arenas.size());
  backend.parallel_for(arenas.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      Arena& arena = arenas[index];
      arena.problem = problem.training ? problem : manufactured_problem(seeds[index]);
      arena.preparation = problem.training ? fit_preparation(backend, *problem.training) : Preparation(1);
      arena.training = prepare(backend, arena.preparation, *arena.problem.training);
      if (arena.problem.test) tests[index] = prepare(backend, arena.preparation, *arena.problem.test);
    }
  });
  Loader loader(evaluator);
  for (std::size_t index = 0; index < arenas.size(); ++index) {
    load_exams(arenas[index], loader);
    if (arenas[index].problem.test) arenas[index].test_set = loader.load(std::exchange(tests[index], {}));
  }
  return arenas;
}

Memory arena_memory(const Problem& problem) {
  constexpr std::uint64_t kManufacturedSamples = kManufacturedSignals * 256;
  constexpr std::uint64_t kLoadedSample = 8;  // with its prefix sum
  const auto samples_of = [](const std::shared_ptr<const Dataset>& data) { return data ? data->samples.size() : 0; };
  const std::uint64_t samples =
      problem.training ? samples_of(problem.training) + samples_of(problem.test) : kManufacturedSamples;
  return {samples * (kLoadedSample + sizeof(Sample) + (problem.training ? 0 : sizeof(float))), samples * kLoadedSample};
}

}  // namespace evopulse::np
