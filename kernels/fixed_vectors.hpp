// Include it before Highway to keep vectors in arrays and structs. Those of these targets have no fixed size, so ARM
// processors use NEON instead.
#pragma once

#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
