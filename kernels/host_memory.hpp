#pragma once

#include <cstdint>

namespace evopulse {

// The bytes that this process can still use before it is refused or killed.
std::uint64_t free_host_memory();

}  // namespace evopulse
