// The networks of one vector of ants, in 16-bit lanes. Read once for each SIMD target, inside its namespace.

constexpr hn::ScalableTag<std::int16_t> kAnts;
constexpr int kLanes = hn::MaxLanes(kAnts);
using Vector = hn::Vec<decltype(kAnts)>;
using Mask = hn::Mask<decltype(kAnts)>;

// What passes between the networks and the world. Flags are 0 or all ones.
struct Nerves {
  alignas(Vector) std::int16_t food_ahead[kLanes];
  Vector forward;
  Vector turn;  // clockwise, in units of kQuarterTurn
};

constexpr std::int16_t kQuarterTurn = 0x0202;

struct Networks {
  const Vector* weights;  // [source][unit]
  // A hidden unit's state already includes what the firing units will add in the next step, so that one pass over
  // the weights serves the outputs of this step and the hidden units of the next.
  Vector states[unit_count(kMostHidden)];
};

HWY_INLINE Vector splat(int value) { return hn::Set(kAnts, static_cast<std::int16_t>(value)); }

HWY_INLINE Vector add_if(Mask mask, Vector sum, Vector term) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Vector{_mm512_mask_add_epi16(sum.raw, mask.raw, sum.raw, term.raw)};
#else
  return hn::Add(sum, hn::IfThenElseZero(mask, term));
#endif
}

HWY_INLINE Mask fires(Vector state) { return hn::Gt(state, splat(kThreshold - 1)); }

// Up to this many weights, with a state and a sense, sum exactly in 16 bits.
constexpr int kExactSources = 29;

// Adds to the states of a few units the weights from each firing hidden unit.
//
// More sources go in groups, joined by saturating adds. That is exact after the clamp: two groups that saturate lie
// beyond ±32, and the third group and the sense cannot bring them back within ±1.
template <int kUnits>
HWY_INLINE void add_drive(const Vector* weights, const Mask* firing, int hidden, const Vector* before, Vector* after) {
  static_assert(kMostHidden - (2 * kExactSources) + 1 < 30);
  Vector sums[kUnits];
  const auto add_group = [&](int first, Vector* to) HWY_ATTR {
    for (int from = first; from < std::min(hidden, first + kExactSources); ++from) {
      const Vector* row = weights + ((kSenses + from) * unit_count(hidden));
      for (int unit = 0; unit < kUnits; ++unit) to[unit] = add_if(firing[from], to[unit], row[unit]);
    }
  };
  for (int unit = 0; unit < kUnits; ++unit) sums[unit] = before[unit];
  add_group(0, sums);
  for (int first = kExactSources; first < hidden; first += kExactSources) {
    Vector group[kUnits];
    for (Vector& sum : group) sum = hn::Zero(kAnts);
    add_group(first, group);
    for (int unit = 0; unit < kUnits; ++unit) sums[unit] = hn::SaturatedAdd(sums[unit], group[unit]);
  }
  for (int unit = 0; unit < kUnits; ++unit) after[unit] = sums[unit];
}

HWY_INLINE void think(Networks& networks, Nerves& nerves, int hidden) {
  const Vector* weights = networks.weights;
  const Mask food = hn::MaskFromVec(hn::Load(kAnts, nerves.food_ahead));
  const auto sensed = [&](Vector state, int unit) HWY_ATTR {
    const Vector sense = hn::IfThenElse(food, weights[unit], weights[unit_count(hidden) + unit]);
    return hn::Max(hn::SaturatedAdd(state, sense), splat(-kOne));
  };

  Vector states[kMostHidden];
  Mask firing[kMostHidden];
  for (int unit = 0; unit < hidden; ++unit) {
    states[unit] = hn::Min(sensed(networks.states[unit], unit), splat(kOne));
    firing[unit] = fires(states[unit]);
  }

  // Outputs need no upper clamp: one that high fires, and returns to 0.
  Vector outputs[kOutputs];
  add_drive<kOutputs>(weights + hidden, firing, hidden, networks.states + hidden, outputs);
  for (int output = 0; output < kOutputs; ++output) outputs[output] = sensed(outputs[output], hidden + output);
  const Vector strongest_turn = hn::Max(outputs[0], outputs[1]);
  const Mask turns = fires(strongest_turn);
  const Mask acts = fires(hn::Max(strongest_turn, outputs[2]));
  nerves.turn =
      hn::IfThenElse(fires(outputs[0]), splat(kQuarterTurn), hn::IfThenElseZero(turns, splat(3 * kQuarterTurn)));
  nerves.forward = hn::VecFromMask(kAnts, hn::AndNot(turns, acts));
  for (int output = 0; output < kOutputs; ++output) {
    networks.states[hidden + output] = hn::IfThenZeroElse(acts, outputs[output]);
  }

  int unit = 0;
  for (; unit + 8 <= hidden; unit += 8)
    add_drive<8>(weights + unit, firing, hidden, states + unit, networks.states + unit);
  for (; unit + 3 <= hidden; unit += 3)
    add_drive<3>(weights + unit, firing, hidden, states + unit, networks.states + unit);
  for (; unit < hidden; ++unit) add_drive<1>(weights + unit, firing, hidden, states + unit, networks.states + unit);
}

// One step of several vectors, which hide each other's latency.
using Think = void (*)(Networks* networks, Nerves* nerves, int vectors, int hidden);

constexpr int kAnySize = -1;

template <int kHidden>
HWY_FLATTEN void think_all(Networks* networks, Nerves* nerves, int vectors, int hidden) {
  for (int at = 0; at < vectors; ++at) think(networks[at], nerves[at], kHidden == kAnySize ? hidden : kHidden);
}

// Small networks gain from loops of fixed length; in larger ones the sums outweigh the loops.
template <int kHidden = 0>
Think think_for(int hidden) {
  if constexpr (kHidden > 12) {
    return think_all<kAnySize>;
  } else {
    return hidden == kHidden ? think_all<kHidden> : think_for<kHidden + 1>(hidden);
  }
}

// Turns the rows of kLanes ants into one vector for each weight, eight by eight.
inline void transpose(const Octet* rows, int octets, Vector* weights) {
  constexpr hn::Full128<std::int16_t> kEight;
  for (int lane = 0; lane < kLanes; lane += kOctet) {
    for (int index = 0; index < octets; ++index) {
      hn::Vec<decltype(kEight)> square[kOctet];
      for (int at = 0; at < kOctet; ++at) square[at] = hn::Load(kEight, rows[((lane + at) * octets) + index].weights);
      for (int round = 0; round < 3; ++round) {
        hn::Vec<decltype(kEight)> shuffled[kOctet];
        for (int at = 0; at < kOctet / 2; ++at) {
          shuffled[2 * at] = hn::InterleaveLower(kEight, square[at], square[at + (kOctet / 2)]);
          shuffled[(2 * at) + 1] = hn::InterleaveUpper(kEight, square[at], square[at + (kOctet / 2)]);
        }
        for (int at = 0; at < kOctet; ++at) square[at] = shuffled[at];
      }
      for (int at = 0; at < kOctet; ++at) {
        hn::Store(square[at], kEight, reinterpret_cast<std::int16_t*>(weights + (index * kOctet) + at) + lane);
      }
    }
  }
}
