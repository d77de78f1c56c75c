#include "host/ant/own_operators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include <evopulse/error.hpp>

namespace evopulse::ant {
namespace {

enum class Purpose : std::uint8_t { selection, mates, crossover, mutation };

constexpr std::size_t kAntsInTask = 1024;

Breeding breeding_for(Purpose purpose, const Settings& settings, const Brood& brood) {
  return {settings, brood.generation, RandomKey{brood.lineage.key}.split(static_cast<std::uint64_t>(purpose))};
}

std::vector<std::uint32_t> choose_parents(const Settings& settings, const Brood& brood,
                                          std::span<const std::int32_t> scores) {
  std::vector<std::uint32_t> parents(brood.lineage.population);
  for (std::uint32_t child = 0; child < parents.size(); ++child) parents[child] = brood.parent_of(child);
  if (!settings.selection) return parents;
  settings.selection.apply(scores, parents, breeding_for(Purpose::selection, settings, brood));
  if (const std::uint32_t highest = std::ranges::max(parents); highest >= scores.size()) {
    throw InputError(fmt::format("selection '{}' chose parent {}, but there are only {}", settings.selection.name,
                                 highest, scores.size()));
  }
  return parents;
}

// The weights of one parent for each child.
template <class ParentOf>
std::vector<std::int16_t> gather(const Brood& brood, const Backend& backend, const ParentOf& parent_of) {
  const std::size_t size = weight_count(brood.hidden);
  std::vector<std::int16_t> weights(brood.lineage.population * size);
  backend.parallel_for(brood.lineage.population, kAntsInTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t child = begin; child < end; ++child) {
      const Octet* parent = brood.parents + (std::size_t{parent_of(child)} * octet_count(brood.hidden));
      unpack(parent, brood.hidden, {&weights[child * size], size});
    }
  });
  return weights;
}

std::vector<std::int16_t> apply_own_operators(const Settings& settings, const Brood& brood,
                                              std::span<const std::int32_t> scores, const Backend& backend) {
  const std::vector<std::uint32_t> parents = choose_parents(settings, brood, scores);
  std::vector<std::int16_t> children = gather(brood, backend, [&](std::size_t child) { return parents[child]; });
  if (settings.crossover) {
    const Breeding draws = breeding_for(Purpose::mates, settings, brood);
    const std::vector<std::int16_t> mates =
        gather(brood, backend, [&](std::size_t child) { return parents[draws.random(child).below(parents.size())]; });
    settings.crossover.apply(children, mates, breeding_for(Purpose::crossover, settings, brood));
  }
  if (settings.mutation) settings.mutation.apply(children, breeding_for(Purpose::mutation, settings, brood));
  return children;
}

}  // namespace

void breed_with_own_operators(const Settings& settings, const Brood& brood, std::span<const std::int32_t> parent_scores,
                              Rows& children, const Backend& backend) {
  const std::size_t size = weight_count(brood.hidden);
  const std::size_t octets = octet_count(brood.hidden);
  children.resize(brood.lineage.population * octets);
  std::vector<std::int16_t> made;
  if (brood.generation > 1) made = apply_own_operators(settings, brood, parent_scores, backend);

  // The built-in mutation comes last, in place, with each child as its own parent. It also holds direct links at 0.
  Brood mutated = brood;
  mutated.parents = children.data();
  mutated.lineage.survivors = brood.lineage.population;
  if (settings.mutation) mutated.lineage.spread = 0;
  backend.parallel_for(brood.lineage.population, kAntsInTask, [&](std::size_t begin, std::size_t end) {
    if (!made.empty()) {
      const auto weights = std::span(made).subspan(begin * size, (end - begin) * size);
      for (std::int16_t& weight : weights) weight = static_cast<std::int16_t>(clamp_to_one(weight));
      pack(weights, brood.hidden, &children[begin * octets]);
    }
    breed(backend.kind(), mutated, begin, end - begin, &children[begin * octets]);
  });
}

}  // namespace evopulse::ant
