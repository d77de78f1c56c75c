// The networks of one vector of ants, in 16-bit lanes. Read once for each SIMD target, inside its namespace.

// A vector for each weight, as [source][unit], and then one for each unit's state.
//
// The food source holds what food adds to the weight of no food, so it is one more source that may fire. A hidden
// unit's state already includes what the next step adds to it, but for food. So one set of firing masks serves the
// outputs of this step and the hidden units of the next.
struct Networks {
  Vector* vectors;
  int hidden;

  // It leaves room for a row's padding.
  static constexpr int size_for(int hidden) { return weight_count(hidden) + std::max(unit_count(hidden), kOctet); }

  HWY_INLINE Networks next(int count = 1) const { return {vectors + (count * size_for(hidden)), hidden}; }
  HWY_INLINE Vector& weight(int source, int unit) const { return vectors[(source * unit_count(hidden)) + unit]; }
  HWY_INLINE Vector* states() const { return vectors + weight_count(hidden); }
};

HWY_INLINE void wake(Networks networks) {
  for (int unit = 0; unit < unit_count(networks.hidden); ++unit) {
    networks.states()[unit] = unit < networks.hidden ? networks.weight(kNoFood, unit) : hn::Zero(kAnts);
  }
}

HWY_INLINE Mask fires(Vector state) { return hn::Gt(state, splat(kThreshold - 1)); }

// Up to this many weights, with a state and a sense, sum exactly in 16 bits.
constexpr int kExactSources = 29;

// Adds to the states of a few units the weight of no food, and those from each firing hidden unit.
//
// More sources go in groups, joined by adds that saturate at kReach. That is exact after the clamp: neither the third
// group nor food can bring such a sum back within ±1.
template <int kUnits>
HWY_INLINE void add_drive(Networks networks, const Mask* firing, int first_unit, const Vector* before, Vector* after) {
  constexpr int kReach = kExactSources * kOne;
  static_assert((kMostHidden - (2 * kExactSources) + 2) * kOne < kReach - kOne);
  const auto add_group = [&](int first, Vector* to) HWY_ATTR {
    for (int from = first; from < std::min(networks.hidden, first + kExactSources); ++from) {
      for (int at = 0; at < kUnits; ++at)
        to[at] = add_if(firing[from], to[at], networks.weight(kSenses + from, first_unit + at));
    }
  };
  Vector sums[kUnits];
  for (int at = 0; at < kUnits; ++at) sums[at] = hn::Add(before[at], networks.weight(kNoFood, first_unit + at));
  add_group(0, sums);
  for (int first = kExactSources; first < networks.hidden; first += kExactSources) {
    Vector group[kUnits];
    for (Vector& sum : group) sum = hn::Zero(kAnts);
    add_group(first, group);
    for (int at = 0; at < kUnits; ++at) {
      sums[at] = hn::Clamp(hn::SaturatedAdd(sums[at], group[at]), splat(-kReach), splat(kReach));
    }
  }
  for (int at = 0; at < kUnits; ++at) after[at] = sums[at];
}

// One step. Returns the action, as its swing.
HWY_INLINE Vector think(Networks networks, Mask food) {
  const int hidden = networks.hidden;
  Vector* states = networks.states();
  Vector settled[kMostHidden];
  Mask firing[kMostHidden];
  for (int unit = 0; unit < hidden; ++unit) {
    const Vector state = add_if(food, states[unit], networks.weight(kFood, unit));
    firing[unit] = fires(state);
    settled[unit] = hn::Clamp(state, splat(-kOne), splat(kOne));
  }

  Vector outputs[kOutputs];
  add_drive<kOutputs>(networks, firing, hidden, states + hidden, outputs);
  for (int at = 0; at < kOutputs; ++at) outputs[at] = add_if(food, outputs[at], networks.weight(kFood, hidden + at));

  int unit = 0;
  for (; unit + 8 <= hidden; unit += 8) add_drive<8>(networks, firing, unit, settled + unit, states + unit);
  for (; unit + 3 <= hidden; unit += 3) add_drive<3>(networks, firing, unit, settled + unit, states + unit);
  for (; unit < hidden; ++unit) add_drive<1>(networks, firing, unit, settled + unit, states + unit);

  // Outputs need no upper clamp: one that high fires, and returns to 0.
  const Mask rests = hn::Lt(hn::Max(hn::Max(outputs[0], outputs[1]), outputs[2]), splat(kThreshold));
  for (int at = 0; at < kOutputs; ++at)
    states[hidden + at] = hn::IfThenElseZero(rests, hn::Max(outputs[at], splat(-kOne)));
  const Vector unless_right =
      hn::IfThenElse(fires(outputs[1]), splat(kSwingLeft), hn::IfThenElseZero(rests, splat(kNoSwing)));
  return hn::IfThenElse(fires(outputs[0]), splat(kSwingRight), unless_right);
}

// One step of several vectors, whose networks lie one after another.
using Think = void (*)(Vector* networks, int hidden, Nerves* nerves, int vectors);

constexpr int kAnySize = -1;

template <int kHidden>
HWY_FLATTEN void think_all(Vector* HWY_RESTRICT first, int hidden, Nerves* HWY_RESTRICT nerves, int vectors) {
  Networks networks{first, kHidden == kAnySize ? hidden : kHidden};
  for (int at = 0; at < vectors; ++at, networks = networks.next()) {
    nerves[at].swing = think(networks, nerves[at].food_ahead);
  }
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
inline void transpose(const Octet* rows, Networks networks) {
  constexpr hn::Full128<std::int16_t> kEight;
  const int octets = octet_count(networks.hidden);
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
      Vector* eight = networks.vectors + (index * kOctet);
      for (int at = 0; at < kOctet; ++at)
        hn::Store(square[at], kEight, reinterpret_cast<std::int16_t*>(eight + at) + lane);
    }
  }
  for (int unit = 0; unit < unit_count(networks.hidden); ++unit) {
    networks.weight(kFood, unit) = hn::Sub(networks.weight(kFood, unit), networks.weight(kNoFood, unit));
  }
}
