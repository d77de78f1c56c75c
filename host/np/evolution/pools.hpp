// Pools in checkpoints and in migration.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <evopulse/backend.hpp>
#include <evopulse/np/operators.hpp>

#include "host/io/bytes.hpp"

namespace evopulse::np {

void put_program(ByteWriter& writer, const Program& program);
Program get_program(ByteReader& reader, std::size_t channels);

// The programs and their fitness. The pools that take them back have their rules and sizes already.
void put_pools(ByteWriter& writer, std::span<const Pool> pools);
void get_pools(ByteReader& reader, std::span<Pool> pools);

// The fittest of each pool. They keep their fitness, and replace the least fit of the matching pool.
Bytes pack_emigrants(std::span<const Pool> pools, std::size_t count);
void admit_migrants(std::span<Pool> pools, const Bytes& migrants);

// The most that so many programs take while they are bred and scored.
Memory pool_memory(std::uint64_t programs, int max_nodes);

}  // namespace evopulse::np
