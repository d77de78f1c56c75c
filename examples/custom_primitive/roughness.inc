// Squashed into [0, 256): the mean step from one sample to the next, in the range from a to b.
EVOPULSE_PRIMITIVE(ROUGHNESS, 2, 2,
  uint32_t steps = 0;
  for (int32_t i = 1; i < range_count(at); ++i) {
    const int32_t step = (int32_t)range_sample(at, i) - range_sample(at, i - 1);
    steps += (uint32_t)(step < 0 ? -step : step);
  }
  const float mean = (float)steps / (float)(range_count(at) * 256);
  return 256.0f * mean / (mean + 32.0f);)
