#pragma once

#include "kernels/ant/breeding.hpp"

namespace evopulse::ant {

void breed_with_simd(const Brood& brood, std::span<const std::uint32_t> children, Octet* rows);

}  // namespace evopulse::ant
