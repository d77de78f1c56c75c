// Every function that a node can compute: EVOPULSE_PRIMITIVE(NAME, arity, operands, body). No include guard.
// The body is C99. It sees the operands a, b, c and d, asks `at` for the rest through the functions of rules.inc, and
// returns a float, which is then saturated. A product that feeds a sum must be written times(x, y), so that no C
// compiler fuses the two. The built-in functions are in the order of np::Function.
// clang-format off

EVOPULSE_PRIMITIVE(CONSTANT, 0, 1, return a;)
EVOPULSE_PRIMITIVE(CLOCK, 0, 0, return pulse_number(at);)
EVOPULSE_PRIMITIVE(ADD, 2, 2, return a + b;)
EVOPULSE_PRIMITIVE(SUBTRACT, 2, 2, return a - b;)
EVOPULSE_PRIMITIVE(MULTIPLY, 2, 2, return a * b;)
EVOPULSE_PRIMITIVE(READ, 1, 1, return memory_cell(at);)
EVOPULSE_PRIMITIVE(WRITE, 2, 2, return a;)
EVOPULSE_PRIMITIVE(POINT, 1, 1, return (float)point_sample(at) / 256.0f;)
EVOPULSE_PRIMITIVE(AVERAGE, 2, 2, return (float)range_sum(at) / (float)(range_count(at) * 256);)
EVOPULSE_PRIMITIVE(OUTPUT, 1, 1, return a;)
EVOPULSE_PRIMITIVE(IF_THEN_ELSE, 3, 3, return a >= 128.0f ? b : c;)

EVOPULSE_PRIMITIVE(NEURON, 4, 4,
  const float excess = a + b + c + d - 512.0f;
  return 128.0f + 128.0f * excess / ((excess < 0.0f ? -excess : excess) + 64.0f);)

// Squashed, since a standardised signal's variance of 1024 would saturate.
EVOPULSE_PRIMITIVE(VARIANCE, 2, 2,
  const uint64_t count = (uint32_t)range_count(at);
  const uint64_t sum = range_sum(at);
  const float variance = (float)(count * range_squares(at) - sum * sum) / (float)(count * count * 65536);
  return 256.0f * variance / (variance + 1024.0f);)

EVOPULSE_PRIMITIVE(MIN, 2, 2, return (float)range_lowest(at) / 256.0f;)
EVOPULSE_PRIMITIVE(MAX, 2, 2, return (float)range_highest(at) / 256.0f;)

// 128 plus half of what the least-squares line rises across the range.
EVOPULSE_PRIMITIVE(SLOPE, 2, 2,
  const int64_t count = range_count(at);
  const int64_t tilt = 2 * (int64_t)range_moment(at) - (count - 1) * (int64_t)range_sum(at);
  return 128.0f + (float)(3 * tilt) / (float)(count * (count + 1) * 256);)

// The middle of the values that name that position, so that it can feed a bound or a POINT.
EVOPULSE_PRIMITIVE(ARGMAX, 2, 2,
  return (float)((range_first(at) + range_peak(at)) * 256 + 128) / (float)signal_length(at);)

EVOPULSE_PRIMITIVE(SHARE, 2, 3, return 256.0f * (float)range_above(at) / (float)range_count(at);)
EVOPULSE_PRIMITIVE(CROSSINGS, 2, 3, return 256.0f * (float)range_crossings(at) / (float)range_count(at);)
EVOPULSE_PRIMITIVE(RUN, 2, 3, return 256.0f * (float)range_run(at) / (float)range_count(at);)

EVOPULSE_PRIMITIVE(CENTROID, 2, 3,
  const int32_t above = range_above(at);
  return 256.0f * (float)range_places(at) / ((float)(above + (above == 0)) * (float)range_count(at));)

#ifdef EVOPULSE_USER_PRIMITIVES
#include EVOPULSE_USER_PRIMITIVES
#endif
