// An ant to each 16-bit lane. Read once for each SIMD target, inside its namespace.

constexpr hn::ScalableTag<std::int16_t> kAnts;
constexpr hn::RebindToUnsigned<decltype(kAnts)> kUnsignedAnts;
constexpr hn::Repartition<std::uint8_t, decltype(kAnts)> kBytes;
constexpr int kLanes = hn::MaxLanes(kAnts);
using Vector = hn::Vec<decltype(kAnts)>;
using Mask = hn::Mask<decltype(kAnts)>;

HWY_INLINE Vector splat(int value) { return hn::Set(kAnts, static_cast<std::int16_t>(value)); }

// What passes between the networks and the world.
struct Nerves {
  Vector swing;  // the action: see places.inc
  Mask food_ahead;
};

// Vectors that walk together, and hide each other's latency.
constexpr int kMostVectors = 8;
