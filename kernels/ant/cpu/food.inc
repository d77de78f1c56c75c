// Two ways to keep the food of one vector of ants. Read once for each SIMD target, inside its namespace.
// In `eat_and_look`, the flagged ants eat what they last saw, and those that now face food are flagged in `found`.

// Any trail, looked up ant by ant. That is no slower than the processor's own gathers.
class ListedFood {
 public:
  void start(const Course& course, std::uint32_t* larders) {
    numbers_ = course.numbers.of_cell.data();
    width_ = course.width;
    words_ = Larder::words_for(course.numbers.count);
    larders_ = larders;
    scores_.fill(0);
  }

  HWY_INLINE void eat_and_look(Vector eating, const Places& places, std::int16_t* found) {
    std::uint64_t eaters = 0;
    hn::StoreMaskBits(kAnts, hn::MaskFromVec(eating), reinterpret_cast<std::uint8_t*>(&eaters));
    for (; eaters != 0; eaters &= eaters - 1) {
      const int lane = std::countr_zero(eaters);
      larder(lane).eat(seen_[lane]);
      ++scores_[lane];
    }
    HWY_ALIGN std::int16_t xs[kLanes];
    HWY_ALIGN std::int16_t ys[kLanes];
    hn::Store(places.ahead_x, kAnts, xs);
    hn::Store(places.ahead_y, kAnts, ys);
    // In separate loops, the compiler vectorises all but the loads.
    std::array<std::uint32_t, kLanes> cells;
    std::array<std::uint32_t, kLanes> words;
    for (int lane = 0; lane < kLanes; ++lane) cells[lane] = (ys[lane] * width_) + xs[lane];
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t food = numbers_[cells[lane]];
      words[lane] = larder(lane).word_of(food);
      seen_[lane] = food;
    }
    for (int lane = 0; lane < kLanes; ++lane) found[lane] = -static_cast<int>(Larder::has(words[lane], seen_[lane]));
  }

  void finish(std::int32_t* scores) {
    for (int lane = 0; lane < kLanes; ++lane) {
      scores[lane] += scores_[lane];
      larder(lane).clear();
    }
  }

 private:
  Larder larder(int lane) const { return {larders_ + lane, kLanes, words_}; }

  const std::uint32_t* numbers_;
  std::uint32_t* larders_;
  int width_;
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
  constexpr hn::Repartition<std::uint8_t, decltype(kAnts)> kBytes;
  auto rest = hn::BitCast(kBytes, index);
  auto entry = hn::Zero(kBytes);
  for (int first = 0; first < size; first += 16, rest = hn::Sub(rest, hn::Set(kBytes, 16))) {
    const auto within = hn::And(hn::SaturatedAdd(rest, hn::Set(kBytes, 0x70)), hn::Set(kBytes, 0x8f));
    entry = hn::Or(entry, hn::TableLookupBytesOr0(hn::LoadDup128(kBytes, &table.bytes[first]), within));
  }
  return hn::And(hn::BitCast(kAnts, entry), splat(0xff));
#endif
}

// 1 << (index % 16), since only AVX-512 shifts 16-bit lanes by different amounts.
HWY_INLINE Vector bit_of(Vector index) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::Shl(splat(1), hn::And(index, splat(15)));
#else
  alignas(16) static constexpr std::int16_t kPowers[8] = {0x0201, 0x0804, 0x2010, -0x7fc0};  // 8 bytes, then 8 zeros
  const Vector both_bytes = hn::Xor(hn::Mul(hn::And(index, splat(15)), splat(0x0101)), splat(0x0800));
  return hn::TableLookupBytes(hn::LoadDup128(kAnts, kPowers), both_bytes);
#endif
}

// A sparse trail, with no gathers and no branches: shuffles find the food's slot, and a few vectors hold its bit.
class HashedFood {
 public:
  void start(const Course& course, std::uint32_t* /*larders*/) {
    hash_ = &*course.hash;
    width_ = splat(course.width);
    seen_word_ = seen_bit_ = scores_ = hn::Zero(kAnts);
    for (Vector& word : eaten_) word = hn::Zero(kAnts);
  }

  HWY_INLINE void eat_and_look(Vector eating, const Places& places, std::int16_t* found) {
    const FoodHash& hash = *hash_;
    const int slots = hash.slots;
    const Vector cell = hn::Add(hn::Mul(places.ahead_y, width_), places.ahead_x);
    const Vector segment = hn::ShiftRightSame(cell, hash.shift);
    const Vector offset = look_up(hash.offsets, FoodHash::kSegments, segment);
    const Vector slot = hn::And(hn::Add(cell, offset), splat(FoodHash::kSlots - 1));
    const Mask is_owned = hn::Eq(look_up(hash.owners, slots, slot), hn::Add(segment, splat(1)));
    const Mask is_food = hn::And(is_owned, hn::Lt(slot, splat(slots)));

    const Vector word = hn::ShiftRight<4>(slot);
    const Vector last_word = seen_word_;
    const Vector bite = hn::And(eating, seen_bit_);
    Vector gone = hn::Zero(kAnts);
    for (int at = 0; at < slots / FoodHash::kSlotsPerWord; ++at) {
      eaten_[at] = add_if(hn::Eq(last_word, splat(at)), eaten_[at], bite);
      gone = add_if(hn::Eq(word, splat(at)), gone, eaten_[at]);
    }
    seen_word_ = word;
    seen_bit_ = bit_of(slot);
    scores_ = hn::Sub(scores_, eating);
    hn::Store(hn::VecFromMask(kAnts, hn::And(is_food, hn::Eq(hn::And(gone, seen_bit_), hn::Zero(kAnts)))), kAnts,
              found);
  }

  void finish(std::int32_t* scores) const {
    HWY_ALIGN std::int16_t eaten[kLanes];
    hn::Store(scores_, kAnts, eaten);
    for (int lane = 0; lane < kLanes; ++lane) scores[lane] += eaten[lane];
  }

 private:
  Vector width_, seen_word_, seen_bit_, scores_;
  Vector eaten_[FoodHash::kSlots / FoodHash::kSlotsPerWord];
  const FoodHash* hash_;
};
