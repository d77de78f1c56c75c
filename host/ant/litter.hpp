#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <evopulse/ant/evolve.hpp>
#include <evopulse/backend.hpp>

#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {

inline bool has_own_operators(const Settings& settings) {
  return settings.selection || settings.crossover || settings.mutation;
}

// One generation on the host. Its ants are bred whenever they are wanted, unless users' operators made them: then
// `brood.parents` holds the ants themselves.
struct Litter {
  Brood brood;
  bool is_stored = false;

  void write(BackendKind kind, std::uint32_t first, std::size_t count, Octet* rows) const {
    if (!is_stored) return breed(kind, brood, first, count, rows);
    const std::size_t octets = octet_count(brood.hidden);
    std::copy_n(brood.parents + (first * octets), count * octets, rows);
  }

  void pick(std::span<const std::uint32_t> ants, Rows& rows, const Backend& backend) const {
    const std::size_t octets = octet_count(brood.hidden);
    rows.resize(ants.size() * octets);
    backend.parallel_for(ants.size(), 512, [&](std::size_t begin, std::size_t end) {
      if (!is_stored) return breed(backend.kind(), brood, ants.subspan(begin, end - begin), &rows[begin * octets]);
      for (std::size_t at = begin; at < end; ++at) write(backend.kind(), ants[at], 1, &rows[at * octets]);
    });
  }
};

}  // namespace evopulse::ant
