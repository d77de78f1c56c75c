// An ant to each 16-bit lane, and the steps that AVX-512 takes in one instruction. Read once for each SIMD target,
// inside its namespace.

constexpr hn::ScalableTag<std::int16_t> kAnts;
constexpr hn::RebindToUnsigned<decltype(kAnts)> kUnsignedAnts;
constexpr hn::Repartition<std::uint8_t, decltype(kAnts)> kBytes;
constexpr int kLanes = hn::MaxLanes(kAnts);
using Vector = hn::Vec<decltype(kAnts)>;
using Mask = hn::Mask<decltype(kAnts)>;

HWY_INLINE Vector splat(int value) { return hn::Set(kAnts, static_cast<std::int16_t>(value)); }

HWY_INLINE Vector add_if(Mask mask, Vector sum, Vector term) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Vector{_mm512_mask_add_epi16(sum.raw, mask.raw, sum.raw, term.raw)};
#else
  return hn::Add(sum, hn::IfThenElseZero(mask, term));
#endif
}

// What passes between the networks and the world.
struct Nerves {
  Vector swing;  // the action: see places.inc
  Mask food_ahead;
};

// Vectors that walk together, and hide each other's latency.
constexpr int kMostVectors = 8;
