// The arithmetic of the language, in the C99 that C++ and CUDA also accept. No include guard: rules.hpp compiles this
// file, and functions.cpp keeps its text for the C export. Positions and places count from 0; samples are 256ths.
// clang-format off

EVOPULSE_RULE(RULE float saturate(float value) {
  const float positive = value > 0.0f ? value : 0.0f;
  return positive < 256.0f ? positive : 256.0f;
})

// NOLINTNEXTLINE(bugprone-incorrect-roundings): values are never negative, and lround would need libm
EVOPULSE_RULE(RULE uint32_t to_256ths(float value) { return (uint32_t)(int32_t)(value * 256.0f + 0.5f); })

// A response or a node's mean: `total` adds up pulse * to_256ths(value), and `weight` the pulses that went into it.
EVOPULSE_RULE(RULE int32_t mean_of(uint64_t total, uint32_t weight) {
  return weight == 0 ? 0 : (int32_t)((total + weight / 2) / weight);
})

EVOPULSE_RULE(RULE int32_t cell_of(float value) { return (int32_t)value & 7; })

EVOPULSE_RULE(RULE int32_t position_of(float value, int32_t length) {
  const int32_t position = (int32_t)(value * (float)length) >> 8;
  return position < length - 1 ? position : length - 1;
})

// A sample is above a value if it is above this.
EVOPULSE_RULE(RULE uint16_t threshold_of(float value) {
  const int32_t threshold = (int32_t)(value * 256.0f);
  return (uint16_t)(threshold < 65535 ? threshold : 65535);
})

// What one node sees of one signal on one pulse. Sample i is samples[i * stride].
EVOPULSE_RULE(typedef struct Reading {
  const uint16_t* samples;
  int32_t stride, length, position, first, count;
  uint16_t threshold;
  float pulse, cell;
} Reading;)

// `cell` is the content of the memory cell that a names.
EVOPULSE_RULE(RULE Reading reading_of(const uint16_t* samples, int32_t length, float a, float b, float c, float pulse, float cell) {
  Reading at;
  at.samples = samples;
  at.stride = 1;
  at.length = length;
  at.position = position_of(a, length);
  at.first = position_of(a < b ? a : b, length);
  at.count = position_of(a < b ? b : a, length) - at.first + 1;
  at.threshold = threshold_of(c);
  at.pulse = pulse;
  at.cell = cell;
  return at;
})

// What a primitive's body may ask.
EVOPULSE_RULE(RULE float pulse_number(const Reading* at) { return at->pulse; })
EVOPULSE_RULE(RULE float memory_cell(const Reading* at) { return at->cell; })
EVOPULSE_RULE(RULE int32_t signal_length(const Reading* at) { return at->length; })
EVOPULSE_RULE(RULE uint16_t signal_sample(const Reading* at, int32_t position) { return at->samples[position * at->stride]; })
EVOPULSE_RULE(RULE uint16_t point_sample(const Reading* at) { return signal_sample(at, at->position); })
EVOPULSE_RULE(RULE int32_t range_first(const Reading* at) { return at->first; })
EVOPULSE_RULE(RULE int32_t range_count(const Reading* at) { return at->count; })
EVOPULSE_RULE(RULE uint16_t range_sample(const Reading* at, int32_t place) { return signal_sample(at, at->first + place); })

EVOPULSE_RULE(RULE uint32_t range_sum(const Reading* at) {
  uint32_t sum = 0;
  for (int32_t i = 0; i < at->count; ++i) sum += range_sample(at, i);
  return sum;
})

EVOPULSE_RULE(RULE uint64_t range_squares(const Reading* at) {
  uint64_t sum = 0;
  for (int32_t i = 0; i < at->count; ++i) sum += (uint64_t)range_sample(at, i) * range_sample(at, i);
  return sum;
})

// The sum of each sample times its place in the range.
EVOPULSE_RULE(RULE uint64_t range_moment(const Reading* at) {
  uint64_t sum = 0;
  for (int32_t i = 0; i < at->count; ++i) sum += (uint64_t)range_sample(at, i) * (uint32_t)i;
  return sum;
})

EVOPULSE_RULE(RULE uint16_t range_lowest(const Reading* at) {
  uint16_t lowest = 65535;
  for (int32_t i = 0; i < at->count; ++i) lowest = range_sample(at, i) < lowest ? range_sample(at, i) : lowest;
  return lowest;
})

EVOPULSE_RULE(RULE uint16_t range_highest(const Reading* at) {
  uint16_t highest = 0;
  for (int32_t i = 0; i < at->count; ++i) highest = range_sample(at, i) > highest ? range_sample(at, i) : highest;
  return highest;
})

// The place of the first highest sample.
EVOPULSE_RULE(RULE uint16_t range_peak(const Reading* at) {
  uint16_t highest = 0;
  uint16_t peak = 0;
  for (int32_t i = 0; i < at->count; ++i) {
    if (range_sample(at, i) > highest) { highest = range_sample(at, i); peak = (uint16_t)i; }
  }
  return peak;
})

// How many samples are above c.
EVOPULSE_RULE(RULE uint16_t range_above(const Reading* at) {
  uint16_t above = 0;
  for (int32_t i = 0; i < at->count; ++i) above = (uint16_t)(above + (range_sample(at, i) > at->threshold));
  return above;
})

// The sum of the places of the samples above c.
EVOPULSE_RULE(RULE uint32_t range_places(const Reading* at) {
  uint32_t sum = 0;
  for (int32_t i = 0; i < at->count; ++i) sum += range_sample(at, i) > at->threshold ? (uint32_t)i : 0;
  return sum;
})

// How often the samples pass c, starting from below it.
EVOPULSE_RULE(RULE uint16_t range_crossings(const Reading* at) {
  uint16_t crossings = range_sample(at, 0) > at->threshold;
  for (int32_t i = 1; i < at->count; ++i) {
    crossings = (uint16_t)(crossings + ((range_sample(at, i) > at->threshold) != (range_sample(at, i - 1) > at->threshold)));
  }
  return crossings;
})

// The longest stretch of samples above c.
EVOPULSE_RULE(RULE uint16_t range_run(const Reading* at) {
  int32_t run = 0;
  int32_t longest = 0;
  for (int32_t i = 0; i < at->count; ++i) {
    run = (run + 1) & -(int32_t)(range_sample(at, i) > at->threshold);
    longest = run > longest ? run : longest;
  }
  return (uint16_t)longest;
})

// Derived channels, as np::Channel describes them.
EVOPULSE_RULE(RULE int32_t channel_base(const uint16_t* samples, int32_t stride, int32_t length, int32_t difference, int32_t position) {
  if (position < 0 || position >= length - difference) return 0;
  if (difference) return (int32_t)samples[(position + 1) * stride] - samples[position * stride];
  return (int32_t)samples[position * stride] - 32768;
})

EVOPULSE_RULE(RULE int32_t channel_raw(const uint16_t* samples, int32_t stride, int32_t length, int32_t difference, int32_t dilation, const int8_t* weights, int32_t position) {
  int32_t raw = 0;
  if (dilation == 0) return channel_base(samples, stride, length, difference, position);
  for (int32_t k = 0; k < 9; ++k) raw += weights[k] * channel_base(samples, stride, length, difference, position + (k - 4) * dilation);
  return raw;
})

// Further than this from the offset, a sample saturates.
EVOPULSE_RULE(RULE int32_t channel_reach(int32_t scale) { return 536870911 / scale; })

// Saturates by masks, which vectorise on processors that have no 32-bit minimum.
EVOPULSE_RULE(RULE uint16_t channel_sample(int32_t raw, int32_t offset, int32_t scale, int32_t reach) {
  const int32_t value = raw - offset;
  const uint32_t sample = ((uint32_t)value * (uint32_t)scale + 536870912u) >> 14;
  return (uint16_t)((sample | -(uint32_t)(value > reach)) & -(uint32_t)(value >= -reach));
})
