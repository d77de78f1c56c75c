// A generation of many pools in three passes: choose the parents, measure their credit, make the children.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <evopulse/backend.hpp>
#include <evopulse/error.hpp>
#include <evopulse/np/operators.hpp>

namespace evopulse::np {
namespace {

constexpr std::size_t kChildrenPerTask = 64;
constexpr std::size_t kNoCredit = ~std::size_t{0};

enum class Origin : std::uint8_t { kElite, kCopy, kMutation, kCrossover, kFresh };

// How one child comes about. Its random stream carries on from the choice of parents into the variation.
struct Birth {
  Random random{RandomKey{}};
  Origin origin = Origin::kCopy;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

// A parent that needs credit.
struct Chosen {
  std::size_t pool;
  std::uint32_t index;
  std::size_t job;  // that measures it, unless its pool holds correlations
};

// Where each pool starts among all the programs of a call, and where the last one ends.
std::vector<std::size_t> pool_starts(std::span<Pool* const> pools) {
  std::vector<std::size_t> starts{0};
  for (const Pool* pool : pools) starts.push_back(starts.back() + pool->programs.size());
  return starts;
}

// Calls `body(pool, index in the pool)` for every program, on all threads, however the pools' sizes are spread.
template <class Body>
void for_each_program(const Backend& backend, std::span<const std::size_t> starts, Body body) {
  backend.parallel_for(starts.back(), kChildrenPerTask, [&](std::size_t begin, std::size_t end) {
    std::size_t pool = std::ranges::upper_bound(starts, begin) - starts.begin() - 1;
    for (std::size_t at = begin; at < end; ++at) {
      while (at == starts[pool + 1]) ++pool;
      body(pool, static_cast<std::uint32_t>(at - starts[pool]));
    }
  });
}

bool is_fitter(std::span<const double> fitness, std::uint32_t a, std::uint32_t b) {
  return fitness[a] > fitness[b] || (fitness[a] == fitness[b] && a < b);
}

std::uint32_t tournament(const Pool& pool, Random& random) {
  std::uint32_t winner = random.below(pool.fitness.size());
  for (int round = 1; round < pool.breeding->tournament; ++round) {
    const std::uint32_t rival = random.below(pool.fitness.size());
    if (is_fitter(pool.fitness, rival, winner)) winner = rival;
  }
  return winner;
}

Birth plan_birth(const Pool& pool, std::uint32_t generation, std::uint32_t child) {
  const Breeding& breeding = *pool.breeding;
  Birth birth{Random(pool.key, generation, child), Origin::kFresh};
  if (breeding.random_search) return birth;
  const double draw = birth.random.uniform();
  birth.origin = Origin::kCopy;
  if (draw < breeding.mutation_rate + breeding.crossover_rate) birth.origin = Origin::kCrossover;
  if (draw < breeding.mutation_rate) birth.origin = Origin::kMutation;
  if (breeding.selection) return birth;
  birth.first = tournament(pool, birth.random);
  if (birth.origin == Origin::kCrossover) birth.second = tournament(pool, birth.random);
  return birth;
}

void select_by_user(const Pool& pool, std::uint32_t generation, std::span<Birth> births) {
  const Selection& selection = pool.breeding->selection;
  std::vector<std::uint32_t> parents(2 * births.size());
  Random random(pool.key, generation, static_cast<std::uint32_t>(births.size()));  // a stream that no child has
  selection.apply(pool.fitness, parents, random);
  if (const std::uint32_t highest = std::ranges::max(parents); highest >= births.size()) {
    throw InputError(fmt::format("selection '{}' chose parent {} of {}", selection.name, highest, births.size()));
  }
  for (std::size_t child = 0; child < births.size(); ++child) {
    births[child].first = parents[child];
    births[child].second = parents[births.size() + child];
  }
}

void keep_elites(const Pool& pool, std::span<Birth> births) {
  std::size_t child = 0;
  for (const std::uint32_t elite : fittest(pool.fitness, pool.breeding->elites)) {
    births[child++] = {.origin = Origin::kElite, .first = elite};
  }
}

bool is_by_user(const Birth& birth, const Breeding& breeding) {
  return (birth.origin == Origin::kMutation && breeding.mutation) ||
         (birth.origin == Origin::kCrossover && breeding.crossover);
}

bool needs_credit(const Birth& birth, const Breeding& breeding) {
  const bool guided_crossover = breeding.guided[static_cast<std::size_t>(Variation::kCrossover)];
  if (birth.origin == Origin::kCrossover) return guided_crossover;
  return birth.origin == Origin::kMutation && breeding.guided.count() > (guided_crossover ? 1U : 0U);
}

Program checked(Program program, const std::string& maker, const Breeding& breeding) {
  try {
    if (program.nodes.empty() || std::ssize(program.nodes) > breeding.max_nodes) {
      throw InputError(fmt::format("it has {} nodes, not 1 to {}", program.nodes.size(), breeding.max_nodes));
    }
    validate(program, breeding.channels);
  } catch (const InputError& error) {
    throw InputError(fmt::format("operator '{}' returned a bad program: {}", maker, error.what()));
  }
  return program;
}

void give_birth(Program& child, Birth& birth, const Parent& first, const Parent& second, const Breeding& breeding) {
  Random& random = birth.random;
  if (birth.origin == Origin::kFresh) return randomise(child, breeding, random);
  if (birth.origin == Origin::kMutation && breeding.mutation) {
    child = checked(breeding.mutation.apply(first, random), breeding.mutation.name, breeding);
  } else if (birth.origin == Origin::kMutation) {
    mutate(child, first, breeding, random);
  } else if (birth.origin == Origin::kCrossover && breeding.crossover) {
    child = checked(breeding.crossover.apply(first, second, random), breeding.crossover.name, breeding);
  } else if (birth.origin == Origin::kCrossover) {
    cross(child, first, second, breeding, random);
  } else {
    child = first.program;
  }
  if (birth.origin != Origin::kElite && breeding.finish) breeding.finish(child, random);
}

}  // namespace

std::vector<std::uint32_t> fittest(std::span<const double> fitness, std::size_t count) {
  std::vector<std::uint32_t> order(fitness.size());
  std::iota(order.begin(), order.end(), 0U);
  count = std::min(count, order.size());
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count),
                            [&](std::uint32_t a, std::uint32_t b) { return is_fitter(fitness, a, b); });
  order.resize(count);
  return order;
}

struct Breeder::State {
  Backend backend;
  std::span<Pool* const> pools{};
  std::vector<std::size_t> starts{};

  // One for each program of the call.
  std::vector<Birth> births{};
  std::vector<Program> children{};       // they change places with their parents, so storage goes round and round
  std::vector<std::size_t> credit_at{};  // where its credit starts, or kNoCredit

  std::vector<Chosen> chosen{};
  std::vector<Job> jobs{};
  std::vector<Credit> credit{};

  void choose_parents(std::uint32_t generation) {
    births.resize(starts.back());
    for_each_program(backend, starts, [&](std::size_t pool, std::uint32_t child) {
      births[starts[pool] + child] = plan_birth(*pools[pool], generation, child);
    });
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (pools[pool]->breeding->selection) select_by_user(*pools[pool], generation, births_of(pool));
    }
    backend.parallel_for(pools.size(), 4, [&](std::size_t begin, std::size_t end) {
      for (std::size_t pool = begin; pool < end; ++pool) keep_elites(*pools[pool], births_of(pool));
    });
  }

  // Tournaments pass over most of a pool, so only the chosen get credit, each once.
  void list_chosen() {
    credit_at.assign(starts.back(), kNoCredit);
    chosen.clear();
    jobs.clear();
    std::size_t nodes = 0;
    const auto add = [&](std::size_t pool, std::uint32_t index) {
      std::size_t& start = credit_at[starts[pool] + index];
      if (start != kNoCredit) return;
      const Program& program = pools[pool]->programs[index];
      start = std::exchange(nodes, nodes + program.nodes.size());
      chosen.push_back({pool, index, jobs.size()});
      if (pools[pool]->correlations.empty()) jobs.emplace_back(pools[pool]->credit_job).program = &program;
    };
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (pools[pool]->breeding->guided.none()) continue;
      for (const Birth& birth : births_of(pool)) {
        if (!needs_credit(birth, *pools[pool]->breeding)) continue;
        add(pool, birth.first);
        if (birth.origin == Origin::kCrossover) add(pool, birth.second);
      }
    }
    credit.resize(nodes);
  }

  void measure_credit(Evaluator& evaluator) {
    const Scores* scores = jobs.empty() ? nullptr : &evaluator.score(jobs, {.node_moments = true});
    backend.parallel_for(chosen.size(), kChildrenPerTask, [&](std::size_t begin, std::size_t end) {
      for (const auto& [pool, index, job] : std::span(chosen).subspan(begin, end - begin)) {
        const Pool& home = *pools[pool];
        const std::span<Credit> nodes = credit_of(pool, index);
        for (std::size_t node = 0; node < nodes.size(); ++node) {
          nodes[node].correlation = home.correlations.empty()
                                        ? correlation(scores->node_moments_of(job)[node], home.credit_target)
                                        : home.correlations.at(index).at(node);
        }
        pass_credit_back(home.programs[index], nodes);
      }
    });
  }

  void make_children() {
    if (children.size() < starts.back()) children.resize(starts.back());
    const auto make = [&](std::size_t pool, std::uint32_t child, bool by_user) {
      Birth& birth = births[starts[pool] + child];
      const Breeding& breeding = *pools[pool]->breeding;
      if (is_by_user(birth, breeding) != by_user) return;
      give_birth(children[starts[pool] + child], birth, parent(pool, birth.first), parent(pool, birth.second),
                 breeding);
    };
    for_each_program(backend, starts, [&](std::size_t pool, std::uint32_t child) { make(pool, child, false); });
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      if (!pools[pool]->breeding->mutation && !pools[pool]->breeding->crossover) continue;
      for (std::uint32_t child = 0; child < pools[pool]->programs.size(); ++child) make(pool, child, true);
    }
    for_each_program(backend, starts, [&](std::size_t pool, std::uint32_t child) {
      pools[pool]->programs[child].nodes.swap(children[starts[pool] + child].nodes);
    });
  }

  std::span<Birth> births_of(std::size_t pool) {
    return std::span(births).subspan(starts[pool], starts[pool + 1] - starts[pool]);
  }

  std::span<Credit> credit_of(std::size_t pool, std::uint32_t index) {
    const std::size_t start = credit_at[starts[pool] + index];
    if (start == kNoCredit) return {};
    return std::span(credit).subspan(start, pools[pool]->programs[index].nodes.size());
  }

  Parent parent(std::size_t pool, std::uint32_t index) {
    return {pools[pool]->programs[index], credit_of(pool, index)};
  }
};

Breeder::Breeder(const Backend& backend) : state_(std::make_unique<State>(State{backend})) {}
Breeder::~Breeder() = default;

void Breeder::populate(std::span<Pool* const> pools) const {
  for_each_program(state_->backend, pool_starts(pools), [&](std::size_t pool, std::uint32_t index) {
    Random random(pools[pool]->key, 0, index);
    randomise(pools[pool]->programs[index], *pools[pool]->breeding, random);
  });
}

void Breeder::breed(std::span<Pool* const> pools, std::uint32_t generation, Evaluator& evaluator) {
  for (const Pool* pool : pools) {
    if (pool->programs.empty() || pool->fitness.size() != pool->programs.size()) {
      throw InputError("a pool needs at least one program, and a fitness for each");
    }
  }
  state_->pools = pools;
  state_->starts = pool_starts(pools);
  state_->choose_parents(generation);
  state_->list_chosen();
  state_->measure_credit(evaluator);
  state_->make_children();
}

}  // namespace evopulse::np
