#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/study.hpp>

#include "host/io/bytes.hpp"
#include "host/run/workload.hpp"

// The binary form of the run loop's own data.
namespace evopulse {

void put_rows(ByteWriter& writer, std::span<const Generation> rows);
std::vector<Generation> get_rows(ByteReader& reader);

void put_champion(ByteWriter& writer, const Champion& champion);
Champion get_champion(ByteReader& reader);

// Covers every value and histogram.
std::uint64_t history_digest(const History& history);

}  // namespace evopulse
