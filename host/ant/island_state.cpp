#include "host/ant/island_state.hpp"

#include <algorithm>
#include <type_traits>

#include <evopulse/error.hpp>

namespace evopulse::ant {
namespace {

struct StateHeader {
  std::uint64_t key;
  std::uint32_t population;
  std::uint32_t survivors;
  std::int32_t spread;
  std::int32_t generation;
  std::int32_t best_score;
  std::int32_t best_generation;
  std::int32_t hidden;
  std::uint16_t direct_links;
  std::uint16_t is_stored;
};
static_assert(std::has_unique_object_representations_v<StateHeader>);

bool is_consistent(const IslandState& state) {
  if (state.hidden < 0 || state.hidden > kMostHidden || state.generation < 1) return false;
  const Lineage& lineage = state.lineage;
  const auto& [stock, survivors, scores] = state.last;
  const std::size_t octets = octet_count(state.hidden);
  const std::size_t parents = state.generation == 1 ? 0 : lineage.survivors;
  return state.best.row.size() == octets && stock.size() == (state.is_stored ? lineage.population : parents) * octets &&
         !survivors.empty() && survivors.size() == lineage.survivors &&
         std::ranges::max(survivors) < lineage.population &&
         (scores.empty() || (scores.size() == survivors.size() && std::ranges::min(scores) >= 0));
}

}  // namespace

void put_state(ByteWriter& writer, const IslandState& state) {
  const Lineage& lineage = state.lineage;
  writer.put(StateHeader{lineage.key, lineage.population, lineage.survivors, lineage.spread, state.generation,
                         state.best.score, state.best.generation, state.hidden, lineage.direct_links, state.is_stored});
  writer.put_all(state.best.row);
  writer.put_all(state.last.survivors);
  writer.put_all(state.last.scores);
  writer.put_all(state.last.stock);
}

IslandState island_state_from(const Bytes& bytes) {
  ByteReader reader(bytes);
  const auto header = reader.get<StateHeader>();
  IslandState state{{header.key, header.population, header.survivors, header.spread, header.direct_links != 0},
                    header.hidden,
                    header.generation,
                    header.is_stored != 0,
                    {header.best_score, header.best_generation, reader.get_all<Rows>()},
                    {}};
  state.last.survivors = reader.get_all<std::vector<std::uint32_t>>();
  state.last.scores = reader.get_all<std::vector<std::int32_t>>();
  state.last.stock = reader.get_all<Rows>();
  if (!is_consistent(state)) throw InputError("the stored state of the ants is damaged");
  return state;
}

Population last_population(const Run& run, const Backend& backend) {
  if (run.states.empty()) throw InputError("the run did not keep its last population: set keep_states");
  Population population;
  for (const Bytes& bytes : run.states) {
    const IslandState state = island_state_from(bytes);
    const std::size_t size = weight_count(state.hidden);
    const std::size_t first = population.weights.size();
    population.hidden = state.hidden;
    if (first == 0) {
      const std::size_t all = run.states.size() * state.lineage.population * size;
      backend.require_memory({all * sizeof(std::int16_t)}, "the last population");
      population.weights.reserve(all);
    }
    population.weights.resize(first + (state.lineage.population * size));
    constexpr std::size_t kAnts = 256;
    backend.parallel_for(state.lineage.population, kAnts, [&](std::size_t begin, std::size_t end) {
      Rows rows(kAnts * octet_count(state.hidden));
      for (std::size_t ant = begin; ant < end; ant += kAnts) {
        const std::size_t count = std::min(kAnts, end - ant);
        state.litter().write(backend.kind(), ant, count, rows.data());
        unpack(rows.data(), state.hidden, {&population.weights[first + (ant * size)], count * size});
      }
    });
  }
  return population;
}

}  // namespace evopulse::ant
