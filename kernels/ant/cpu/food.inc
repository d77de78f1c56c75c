// Two ways to keep the food of one vector of ants. Read once for each SIMD target, inside its namespace.
// In `eat_and_look`, the ants that moved forward eat what they last saw, and then all sense the cell that they face.

// Any trail, looked up ant by ant. That is no slower than the processor's own gathers.
class ListedFood {
 public:
  static int row_pitch(const Course& /*course*/) { return 1; }

  void start(const Course& course, std::uint32_t* larders) {
    words_ = Larder::words_for(course.numbers.count);
    larders_ = larders;
    scores_.fill(0);
  }

  HWY_INLINE void eat_and_look(const Course& course, const Places& places, Nerves& nerves) {
    const Mask eats = hn::And(nerves.food_ahead, hn::Eq(nerves.swing, hn::Zero(kAnts)));
    std::uint64_t eaters = 0;
    hn::StoreMaskBits(kAnts, eats, reinterpret_cast<std::uint8_t*>(&eaters));
    for (; eaters != 0; eaters &= eaters - 1) {
      const int lane = std::countr_zero(eaters);
      larder(lane).eat(seen_[lane]);
      ++scores_[lane];
    }
    HWY_ALIGN std::int16_t xs[kLanes];
    HWY_ALIGN std::int16_t ys[kLanes];
    hn::Store(places.x, kAnts, xs);
    hn::Store(places.y, kAnts, ys);
    // In separate loops, the compiler vectorises all but the loads.
    std::array<std::uint32_t, kLanes> cells;
    std::array<std::uint32_t, kLanes> words;
    for (int lane = 0; lane < kLanes; ++lane) cells[lane] = (ys[lane] * course.width) + xs[lane];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t food = course.numbers.of_cell[cells[lane]];
      words[lane] = larder(lane).word_of(food);
      seen_[lane] = food;
    }
    HWY_ALIGN std::int16_t has[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) has[lane] = -static_cast<int>(Larder::has(words[lane], seen_[lane]));
    nerves.food_ahead = hn::MaskFromVec(hn::Load(kAnts, has));
  }

  void finish(const Course& /*course*/, std::int32_t* scores) {
    for (int lane = 0; lane < kLanes; ++lane) {
      scores[lane] += scores_[lane];
      larder(lane).clear();
    }
  }

 private:
  Larder larder(int lane) const { return {larders_ + lane, kLanes, words_}; }

  std::uint32_t* larders_;
  std::uint32_t words_;
  std::array<std::uint32_t, kLanes> seen_;
  std::array<std::int32_t, kLanes> scores_;
};

// table[index] in every lane. An index from `size` up gives 0 or some other entry.
HWY_INLINE Vector look_up(const FoodHash::Table& table, int size, Vector index) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const auto pick = [&](int first) HWY_ATTR {
    const std::uint16_t* entries = &table.words[first];
    return Vector{
        _mm512_permutex2var_epi16(_mm512_load_si512(entries), index.raw, _mm512_load_si512(entries + kLanes))};
  };
  Vector entry = pick(0);
  for (int first = 2 * kLanes; first < size; first += 2 * kLanes) {
    entry = hn::IfThenElse(hn::Lt(index, splat(first)), entry, pick(first));
  }
  return entry;
#else
  // Sixteen entries at a time. Adding 0x70 sets the top bit of any index beyond them, which then picks 0.
  auto rest = hn::BitCast(kBytes, index);
  auto entry = hn::Zero(kBytes);
  for (int first = 0; first < size; first += 16, rest = hn::Sub(rest, hn::Set(kBytes, 16))) {
    const auto within = hn::And(hn::SaturatedAdd(rest, hn::Set(kBytes, 0x70)), hn::Set(kBytes, 0x8f));
    entry = hn::Or(entry, hn::TableLookupBytesOr0(hn::LoadDup128(kBytes, &table.bytes[first]), within));
  }
  return hn::And(hn::BitCast(kAnts, entry), splat(0xff));
#endif
}

// Clears the bit `eaten` of each ant's words, and then tests the bit `sought`. Either may lie beyond the words.
HWY_INLINE Mask clear_and_test(Vector* words, int count, Vector eaten, Vector sought) {
  Vector hit = hn::Zero(kAnts);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // A shift by 16 or more, or by less than 0, gives 0.
  for (int at = 0; at < count; ++at) {
    words[at] = hn::AndNot(Vector{_mm512_sllv_epi16(splat(1).raw, eaten.raw)}, words[at]);
    hit = hn::Or(hit, Vector{_mm512_srlv_epi16(words[at].raw, sought.raw)});
    eaten = hn::Sub(eaten, splat(FoodHash::kSlotsPerWord));
    sought = hn::Sub(sought, splat(FoodHash::kSlotsPerWord));
  }
  return hn::TestBit(hit, splat(1));
#else
  const auto bit_of = [](Vector index) HWY_ATTR {
    alignas(16) static constexpr std::int16_t kPowers[8] = {0x0201, 0x0804, 0x2010, -0x7fc0};  // 8 bytes, then 8 zeros
    const Vector both_bytes = hn::Xor(hn::Mul(hn::And(index, splat(15)), splat(0x0101)), splat(0x0800));
    return hn::TableLookupBytes(hn::LoadDup128(kAnts, kPowers), both_bytes);
  };
  const Vector bite = bit_of(eaten);
  for (int at = 0; at < count; ++at) {
    words[at] = hn::AndNot(hn::IfThenElseZero(hn::Eq(hn::ShiftRight<4>(eaten), splat(at)), bite), words[at]);
    hit = add_if(hn::Eq(hn::ShiftRight<4>(sought), splat(at)), hit, words[at]);
  }
  return hn::TestBit(hit, bit_of(sought));
#endif
}

// A sparse trail, with no gathers and no branches: shuffles find the food's slot, and a few vectors hold its bit.
template <int kWords>
class HashedFood {
 public:
  static int row_pitch(const Course& course) { return course.width; }

  void start(const Course& course, std::uint32_t* /*larders*/) {
    seen_ = hn::Zero(kAnts);
    for (int at = 0; at < kWords; ++at) uneaten_[at] = splat(course.hash->taken[at]);
  }

  HWY_INLINE void eat_and_look(const Course& course, const Places& places, Nerves& nerves) {
    const FoodHash& hash = *course.hash;
    const Vector cell = hn::Add(places.y, places.x);
    const Vector segment = hn::ShiftRightSame(cell, hash.shift);
    const Vector offset = look_up(hash.offsets, FoodHash::kSegments, segment);
    const Vector slot = hn::And(hn::Add(cell, offset), splat(FoodHash::kSlots - 1));
    const Vector owner = look_up(hash.owners, kWords * FoodHash::kSlotsPerWord, slot);
    // Another segment's slot, like any swing but that of a move forward, leads beyond the last word.
    const Vector eaten = hn::Or(seen_, nerves.swing);
    seen_ = hn::Or(slot, hn::ShiftLeft<8>(hn::Xor(owner, segment)));
    nerves.food_ahead = clear_and_test(uneaten_, kWords, eaten, seen_);
  }

  void finish(const Course& course, std::int32_t* scores) const {
    auto total = hn::Zero(kUnsignedAnts);
    for (int at = 0; at < kWords; ++at) {
      const Vector eaten = hn::Xor(uneaten_[at], splat(course.hash->taken[at]));
      total = hn::Add(total, hn::PopulationCount(hn::BitCast(kUnsignedAnts, eaten)));
    }
    HWY_ALIGN std::uint16_t counts[kLanes];
    hn::Store(total, kUnsignedAnts, counts);
    for (int lane = 0; lane < kLanes; ++lane) scores[lane] += counts[lane];
  }

 private:
  Vector seen_;
  Vector uneaten_[kWords];
};
