#include "host/np/evolution/pools.hpp"

namespace evopulse::np {
namespace {

// A Node without its padding.
struct StoredNode {
  std::uint16_t function;
  std::uint16_t channel;
  std::array<std::int16_t, kMaxInputs> inputs;
  std::array<float, kMaxInputs> numbers;
};
static_assert(sizeof(StoredNode) == 28);

void put_member(ByteWriter& writer, const Pool& pool, std::size_t index) {
  put_program(writer, pool.programs[index]);
  writer.put(pool.fitness[index]);
}

void get_member(ByteReader& reader, Pool& pool, std::size_t index) {
  pool.programs[index] = get_program(reader, pool.breeding->channels);
  if (pool.programs[index].nodes.empty()) throw InputError("a stored program has no nodes");
  pool.fitness[index] = reader.get<double>();
}

}  // namespace

void put_program(ByteWriter& writer, const Program& program) {
  writer.put(static_cast<std::uint16_t>(program.nodes.size()));
  for (const Node& node : program.nodes) {
    writer.put(StoredNode{static_cast<std::uint16_t>(node.function), node.channel, node.inputs, node.numbers});
  }
}

Program get_program(ByteReader& reader, std::size_t channels) {
  Program program;
  program.nodes.resize(reader.get<std::uint16_t>());
  for (Node& node : program.nodes) {
    const auto stored = reader.get<StoredNode>();
    node = {static_cast<Function>(stored.function), stored.channel, stored.inputs, stored.numbers};
  }
  validate(program, channels);
  return program;
}

void put_pools(ByteWriter& writer, std::span<const Pool> pools) {
  for (const Pool& pool : pools) {
    for (std::size_t index = 0; index < pool.programs.size(); ++index) put_member(writer, pool, index);
  }
}

void get_pools(ByteReader& reader, std::span<Pool> pools) {
  for (Pool& pool : pools) {
    for (std::size_t index = 0; index < pool.programs.size(); ++index) get_member(reader, pool, index);
  }
}

Bytes pack_emigrants(std::span<const Pool> pools, std::size_t count) {
  ByteWriter writer;
  for (const Pool& pool : pools) {
    const auto chosen = fittest(pool.fitness, count);
    writer.put<std::uint64_t>(chosen.size());
    for (const std::uint32_t index : chosen) put_member(writer, pool, index);
  }
  return writer.take();
}

void admit_migrants(std::span<Pool> pools, const Bytes& migrants) {
  ByteReader reader(migrants);
  for (Pool& pool : pools) {
    const auto count = reader.get<std::uint64_t>();
    const auto order = fittest(pool.fitness, pool.fitness.size());
    for (std::size_t migrant = 0; migrant < count; ++migrant) {
      get_member(reader, pool, order.at(order.size() - 1 - migrant));
    }
  }
}

Memory pool_memory(std::uint64_t programs, int max_nodes) {
  constexpr std::uint64_t kBookkeeping = 320;
  constexpr std::uint64_t kScoredNode = 48;  // flattened, with its moments
  const auto nodes = static_cast<std::uint64_t>(max_nodes);
  return {programs * (kBookkeeping + nodes * (2 * sizeof(Node) + kScoredNode)),
          programs * (kBookkeeping + nodes * kScoredNode)};
}

}  // namespace evopulse::np
