#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <evopulse/ant/trail.hpp>

// Each throws InputError.
namespace evopulse::ant {

void require_trail_size(std::int64_t width, std::int64_t height, std::string_view where);
void require_trail_count(std::size_t count);
void require_valid(std::span<const Trail> trails);

// That there are as many weights as this many ants of this size have.
void require_shape(std::size_t weights, std::size_t ants, int hidden);

// `place` counts through [ant][source][unit].
[[noreturn]] void throw_bad_weight(std::uint64_t place, int hidden, std::string_view value, bool in_1024ths);

}  // namespace evopulse::ant
