#pragma once

#include <cstddef>
#include <functional>

namespace evopulse::python {

// Calls `body(first, count)` on slices that cover [0, total), without the GIL, and lets Ctrl-C through between them.
// Slices start at `safe_count` items, which must not take long, and grow to about a tenth of a second.
void in_slices(std::size_t total, double safe_count, const std::function<void(std::size_t, std::size_t)>& body);

}  // namespace evopulse::python
