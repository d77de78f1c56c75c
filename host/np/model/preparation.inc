/* A raw sample x reads as 128 + (x - centre) * gain, saturated, to the nearest 256th. Nothing is added to the
   product until it is an integer, so no compiler can fuse the two. */
RULE uint16_t scale_sample(float x, float centre, float gain) {
  const float halves = (x - centre) * gain * 512.0f;
  const float floored = halves > -65536.0f ? halves : -65536.0f;
  const int32_t whole = (int32_t)(floored < 65534.0f ? floored : 65534.0f);
  return (uint16_t)((whole + 65536 + (whole > 0)) >> 1);
}

/* Draws a line across the gap from `begin` up to `end`. A gap at either end of the signal repeats its neighbour. */
RULE void fill_gap(uint16_t* samples, uint32_t length, uint32_t begin, uint32_t end) {
  const uint32_t left = begin > 0 ? samples[begin - 1] : end < length ? samples[end] : 32768u;
  const uint32_t right = end < length ? samples[end] : left;
  const uint32_t steps = end - begin + 1;
  for (uint32_t step = 1; step < steps; ++step) {
    samples[begin + step - 1] = (uint16_t)((left * (steps - step) + right * step + steps / 2) / steps);
  }
}

/* One channel of one signal. NaN, the one value that differs from itself, is a gap. */
RULE void prepare_channel(const float* raw, uint32_t length, float centre, float gain, uint16_t* samples) {
  uint32_t gaps = 0;
  for (uint32_t i = 0; i < length; ++i) {
    samples[i] = scale_sample(raw[i], centre, gain);
    gaps += raw[i] != raw[i];
  }
  for (uint32_t begin = 0, end = 0; gaps > 0; begin = ++end) {
    while (end < length && raw[end] != raw[end]) ++end;
    fill_gap(samples, length, begin, end);
    gaps -= end - begin;
  }
}
