// The places and the food of one vector of ants. Read once for each SIMD target, inside its namespace.

constexpr hn::RebindToUnsigned<decltype(kAnts)> kUnsignedAnts;

// A heading is the pair of byte indices that picks its 16-bit entry from a table of four.
constexpr std::int16_t kEast = 0x0100;
constexpr std::int16_t kHeadingBits = 0x0706;

// One coordinate of a grid that wraps.
struct Axis {
  Vector size;
  Vector moves;  // by heading; a move back is a move of size - 1

  Axis(int length, int forward_heading) : size(splat(length)) {
    HWY_ALIGN std::int16_t by_heading[8] = {};
    by_heading[forward_heading] = 1;
    by_heading[forward_heading + 2] = length - 1;
    moves = hn::LoadDup128(kAnts, by_heading);
  }

  HWY_INLINE Vector ahead(Vector place, Vector heading) const {
    const Vector moved = hn::Add(place, hn::TableLookupBytes(moves, heading));
    const auto wrapped = hn::BitCast(kUnsignedAnts, hn::Sub(moved, size));
    return hn::BitCast(kAnts, hn::Min(hn::BitCast(kUnsignedAnts, moved), wrapped));
  }
};

struct Places {
  Vector x, y, heading, ahead_x, ahead_y;

  HWY_INLINE void move(const Nerves& nerves, const Axis& across, const Axis& down) {
    const Mask forward = hn::MaskFromVec(nerves.forward);
    x = hn::IfThenElse(forward, ahead_x, x);
    y = hn::IfThenElse(forward, ahead_y, y);
    heading = hn::And(hn::Add(heading, nerves.turn), splat(kHeadingBits));
    ahead_x = across.ahead(x, heading);
    ahead_y = down.ahead(y, heading);
  }
};

// The food of any trail, looked up ant by ant. That is no slower than the processor's own gathers.
class ListedFood {
 public:
  void start(const Course& course, std::uint32_t* larders) {
    course_ = &course;
    larders_ = larders;
    scores_.fill(0);
  }

  // The flagged ants eat what they last saw. Returns which ants now face food.
  HWY_INLINE Vector eat_and_look(Vector eating, const Places& places) {
    std::uint64_t eaters = 0;
    hn::StoreMaskBits(kAnts, hn::MaskFromVec(eating), reinterpret_cast<std::uint8_t*>(&eaters));
    for (; eaters != 0; eaters &= eaters - 1) {
      const int lane = std::countr_zero(eaters);
      larder(lane).eat(seen_[lane]);
      ++scores_[lane];
    }
    HWY_ALIGN std::int16_t xs[kLanes];
    HWY_ALIGN std::int16_t ys[kLanes];
    HWY_ALIGN std::int16_t found[kLanes];
    hn::Store(places.ahead_x, kAnts, xs);
    hn::Store(places.ahead_y, kAnts, ys);
    const std::uint32_t* numbers = course_->numbers.of_cell.data();
    const int width = course_->width;
    for (int lane = 0; lane < kLanes; ++lane) {
      const std::uint32_t food = numbers[(ys[lane] * width) + xs[lane]];
      found[lane] = -static_cast<int>(larder(lane).has(food));
      seen_[lane] = food;
    }
    return hn::Load(kAnts, found);
  }

  void finish(std::int32_t* scores) {
    for (int lane = 0; lane < kLanes; ++lane) {
      scores[lane] += scores_[lane];
      larder(lane).clear();
    }
  }

 private:
  Larder larder(int lane) const { return {larders_ + lane, kLanes, Larder::words_for(course_->numbers.count)}; }

  const Course* course_;
  std::uint32_t* larders_;
  std::array<std::uint32_t, kLanes> seen_;
  std::array<std::int32_t, kLanes> scores_;
};

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3

// The food of a sparse trail, with no gathers: AVX-512 picks from 64 entries in one instruction.
class HashedFood {
 public:
  void start(const Course& course, std::uint32_t* /*larders*/) {
    hash_ = &*course.hash;
    width_ = splat(course.width);
    seen_word_ = seen_bit_ = scores_ = hn::Zero(kAnts);
    for (Vector& word : uneaten_) word = splat(-1);
  }

  HWY_INLINE Vector eat_and_look(Vector eating, const Places& places) {
    const FoodHash& hash = *hash_;
    const int slots = hash.slots;
    const Vector cell = hn::Add(hn::Mul(places.ahead_y, width_), places.ahead_x);
    const Vector offset =
        pick(hash.offsets.data(), hn::BitCast(kAnts, hn::ShiftRightSame(hn::BitCast(kUnsignedAnts, cell), hash.shift)));
    const Vector slot = hn::And(hn::Add(cell, offset), splat(FoodHash::kSlots - 1));
    Vector owner = pick(hash.owners.data(), slot);
    for (int first = kPicked; first < slots; first += kPicked) {
      owner = hn::IfThenElse(hn::Lt(slot, splat(first)), owner, pick(&hash.owners[first], slot));
    }

    const Vector word = hn::ShiftRight<4>(slot);
    const Vector bit = hn::Shl(splat(1), hn::And(slot, splat(FoodHash::kSlotsPerWord - 1)));
    const Vector last_word = seen_word_;
    const Vector bite = hn::Mul(eating, seen_bit_);  // minus the bit, where it is eaten
    Vector left = hn::Zero(kAnts);
    Vector index = hn::Zero(kAnts);
    for (int at = 0; at < slots / FoodHash::kSlotsPerWord; ++at, index = hn::Add(index, splat(1))) {
      const Vector uneaten = add_if(hn::Eq(last_word, index), uneaten_[at], bite);
      left = hn::IfThenElse(hn::Eq(word, index), uneaten, left);
      uneaten_[at] = uneaten;
    }
    seen_word_ = word;
    seen_bit_ = bit;
    scores_ = hn::Sub(scores_, eating);
    return hn::VecFromMask(kAnts, hn::And(hn::Eq(owner, cell), hn::TestBit(left, bit)));
  }

  void finish(std::int32_t* scores) const {
    HWY_ALIGN std::int16_t eaten[kLanes];
    hn::Store(scores_, kAnts, eaten);
    for (int lane = 0; lane < kLanes; ++lane) scores[lane] += eaten[lane];
  }

 private:
  static constexpr int kPicked = 64;

  // table[index % kPicked]
  static HWY_INLINE Vector pick(const std::uint16_t* table, Vector index) {
    return Vector{_mm512_permutex2var_epi16(_mm512_load_si512(table), index.raw, _mm512_load_si512(table + kLanes))};
  }

  Vector width_, seen_word_, seen_bit_, scores_;
  Vector uneaten_[FoodHash::kSlots / FoodHash::kSlotsPerWord];
  const FoodHash* hash_;
};

#else

using HashedFood = ListedFood;

#endif
