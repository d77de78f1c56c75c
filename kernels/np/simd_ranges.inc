// The range statistics of rules.inc for all lanes of a tile, as contiguous loops over 16-bit lanes. Where the lanes'
// ranges differ, the loop covers them all and each lane masks the rest out. No include guard: simd_pulse.cpp reads
// this once for each instruction set.

using Shorts = hn::CappedTag<std::uint16_t, kLanes>;
using Words = hn::RebindToUnsigned<Ints>;
using ShortVector = hn::Vec<Shorts>;

// The rows [begin, end) cover every lane's range.
struct RowSpan {
  int begin;
  int end;
  bool shared;  // every lane's range is all of them
};

// One row. Outside a lane's range `sample` is 0, which adds nothing and is above nothing.
struct Row {
  ShortVector sample;
  ShortVector place;
  ShortVector inside;  // all ones or 0
};

struct WideSum {
  ShortVector low = hn::Zero(Shorts());
  ShortVector high = hn::Zero(Shorts());

  HWY_INLINE void add(ShortVector value) {
    low = hn::Add(low, value);
    high = hn::Sub(high, hn::VecFromMask(Shorts(), hn::Lt(low, value)));
  }
  HWY_INLINE void store(WideSums& sums, std::size_t lane) const {
    hn::Store(low, Shorts(), &sums.low[lane]);
    hn::Store(high, Shorts(), &sums.high[lane]);
  }
};

struct ProductSum {
  WideSum low, high;

  HWY_INLINE void add(ShortVector x, ShortVector y) {
    low.add(hn::Mul(x, y));
    high.add(hn::MulHigh(x, y));
  }
  HWY_INLINE void store(ProductSums& sums, std::size_t lane) const {
    low.store(sums.low, lane);
    high.store(sums.high, lane);
  }
};

// The statistics that `Uses` names, for one vector of lanes.
template <std::uint32_t Uses>
struct RangeTally {
  static constexpr bool asks(std::uint32_t flags) { return (Uses & flags) == flags; }

  ShortVector threshold;
  ShortVector zero = hn::Zero(Shorts());
  ShortVector lowest = hn::Not(zero), highest = zero, peak = zero;
  ShortVector above = zero, was_above = zero, crossings = zero, run = zero, longest_run = zero;
  WideSum sum, places;
  ProductSum squares, moment;

  HWY_INLINE void add(const Row& row) {
    if constexpr (asks(uses::kSum)) sum.add(row.sample);
    if constexpr (asks(uses::kSquares)) squares.add(row.sample, row.sample);
    if constexpr (asks(uses::kMoment)) moment.add(row.sample, row.place);
    if constexpr (asks(uses::kLowest)) lowest = hn::Min(lowest, hn::Or(row.sample, hn::Not(row.inside)));
    if constexpr (asks(uses::kPeak)) peak = hn::IfThenElse(hn::Gt(row.sample, highest), row.place, peak);
    if constexpr (asks(uses::kHighest) || asks(uses::kPeak)) highest = hn::Max(highest, row.sample);

    const auto is_above = hn::Gt(row.sample, threshold);
    [[maybe_unused]] const ShortVector minus_one_if_above = hn::VecFromMask(Shorts(), is_above);
    if constexpr (asks(uses::kAbove)) above = hn::Sub(above, minus_one_if_above);
    if constexpr (asks(uses::kPlaces)) places.add(hn::And(minus_one_if_above, row.place));
    if constexpr (asks(uses::kCrossings)) {
      crossings = hn::Sub(crossings, hn::And(hn::Xor(minus_one_if_above, was_above), row.inside));
      was_above = minus_one_if_above;
    }
    if constexpr (asks(uses::kRun)) {
      run = hn::IfThenElseZero(is_above, hn::Add(run, hn::Set(Shorts(), 1)));
      longest_run = hn::Max(longest_run, run);
    }
  }

  HWY_INLINE void store(TileAnswers& answers, std::size_t lane) const {
    if constexpr (asks(uses::kSum)) sum.store(answers.wide_sum, lane);
    if constexpr (asks(uses::kSquares)) squares.store(answers.squares, lane);
    if constexpr (asks(uses::kMoment)) moment.store(answers.moment, lane);
    if constexpr (asks(uses::kLowest)) hn::Store(lowest, Shorts(), &answers.lowest[lane]);
    if constexpr (asks(uses::kHighest)) hn::Store(highest, Shorts(), &answers.highest[lane]);
    if constexpr (asks(uses::kPeak)) hn::Store(peak, Shorts(), &answers.peak[lane]);
    if constexpr (asks(uses::kAbove)) hn::Store(above, Shorts(), &answers.above[lane]);
    if constexpr (asks(uses::kPlaces)) places.store(answers.places, lane);
    if constexpr (asks(uses::kCrossings)) hn::Store(crossings, Shorts(), &answers.crossings[lane]);
    if constexpr (asks(uses::kRun)) hn::Store(longest_run, Shorts(), &answers.run[lane]);
  }
};

template <std::uint32_t Uses>
HWY_INLINE void tally_range(const RowSpan& rows, TileAnswers& answers) {
  const Shorts shorts;
  const ShortVector one = hn::Set(shorts, 1);
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(shorts)) {
    RangeTally<Uses> tally{hn::Load(shorts, &answers.threshold[lane])};
    const ShortVector count = hn::Load(shorts, &answers.count[lane]);
    // Before a lane's range its place has wrapped round, and so is not below its count either.
    ShortVector place = hn::Sub(hn::Set(shorts, rows.begin), hn::Load(shorts, &answers.first[lane]));
    const Sample* samples = answers.samples + (rows.begin * kLanes) + lane;
    const Sample* const end = samples + ((rows.end - rows.begin) * kLanes);
    if (rows.shared) {
      for (; samples != end; samples += kLanes, place = hn::Add(place, one)) {
        tally.add({hn::Load(shorts, samples), place, hn::Set(shorts, 0xFFFF)});
      }
    } else {
      for (; samples != end; samples += kLanes, place = hn::Add(place, one)) {
        const ShortVector inside = hn::VecFromMask(shorts, hn::Lt(place, count));
        tally.add({hn::And(hn::Load(shorts, samples), inside), place, inside});
      }
    }
    tally.store(answers, lane);
  }
  if constexpr (RangeTally<Uses>::asks(uses::kSum)) {
    for (int lane = 0; lane < kLanes; ++lane) answers.sum[lane] = joined(answers.wide_sum, lane);
  }
}

HWY_INLINE bool same_in_all_lanes(const PerLane<std::uint16_t>& values) {
  const Shorts shorts;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(shorts)) {
    if (!hn::AllTrue(shorts, hn::Eq(hn::Load(shorts, &values[lane]), hn::Set(shorts, values[0])))) return false;
  }
  return true;
}

// Fills `first` and `count`, and says whether all lanes agree on them.
HWY_NOINLINE bool locate_range(const float* HWY_RESTRICT a, const float* HWY_RESTRICT b,
                               TileAnswers& HWY_RESTRICT answers) {
  const std::int32_t* HWY_RESTRICT lengths = answers.lengths;
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::int32_t from = rules::position_of(a[lane], lengths[lane]);
    const std::int32_t to = rules::position_of(b[lane], lengths[lane]);
    answers.first[lane] = static_cast<std::uint16_t>(from < to ? from : to);
    answers.count[lane] = static_cast<std::uint16_t>((from < to ? to - from : from - to) + 1);
  }
  return same_in_all_lanes(answers.first) && same_in_all_lanes(answers.count);
}

HWY_NOINLINE RowSpan covering_rows(const TileAnswers& answers) {
  std::uint16_t begin = 0xFFFF;
  std::uint16_t end = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    begin = std::min(begin, answers.first[lane]);
    end = std::max(end, static_cast<std::uint16_t>(answers.first[lane] + answers.count[lane]));
  }
  return {begin, end, false};
}

// Positions as offsets into a tile.
HWY_INLINE hn::Vec<Ints> rows_in(const std::uint16_t* positions) {
  static_assert(kLanes == 1 << 5);
  return hn::ShiftLeft<5>(hn::PromoteTo(Ints(), hn::Load(hn::Rebind<std::uint16_t, Ints>(), positions)));
}

HWY_INLINE void subtract_prefix_sums(const std::uint32_t* HWY_RESTRICT sums, bool shared,
                                     TileAnswers& HWY_RESTRICT answers) {
  if (shared) {
    const std::uint32_t* before = sums + (answers.first[0] * kLanes);
    const std::uint32_t* after = before + (answers.count[0] * kLanes);
    for (int lane = 0; lane < kLanes; ++lane) answers.sum[lane] = after[lane] - before[lane];
    return;
  }
  const auto* words = reinterpret_cast<const std::int32_t*>(sums);
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Ints())) {
    const auto before = hn::Add(rows_in(&answers.first[lane]), hn::Iota(Ints(), lane));
    const auto after = hn::Add(before, rows_in(&answers.count[lane]));
    const auto sum = hn::Sub(hn::BitCast(Words(), hn::GatherIndex(Ints(), words, after)),
                             hn::BitCast(Words(), hn::GatherIndex(Ints(), words, before)));
    hn::Store(sum, Words(), &answers.sum[lane]);
  }
}

template <std::uint32_t Uses>
HWY_INLINE void answer_range(const float* a, const float* b, const float* c, const std::uint32_t* sums,
                             TileAnswers& answers) {
  const bool shared = locate_range(a, b, answers);
  constexpr std::uint32_t kStatistics = Uses & ~(uses::kPulse | uses::kRead | uses::kPoint | uses::kRange);
  if constexpr (kStatistics != 0) {
    if ((kStatistics | uses::kRange) == uses::kSum && sums != nullptr)
      return subtract_prefix_sums(sums, shared, answers);
    for (int lane = 0; lane < kLanes; ++lane) answers.threshold[lane] = rules::threshold_of(c[lane]);
    const int first = answers.first[0];
    tally_range<Uses>(shared ? RowSpan{first, first + answers.count[0], true} : covering_rows(answers), answers);
  }
}

HWY_INLINE void answer_point(const float* HWY_RESTRICT a, TileAnswers& HWY_RESTRICT answers) {
  HWY_ALIGN_MAX PerLane<std::uint16_t> positions;
  for (int lane = 0; lane < kLanes; ++lane) {
    positions[lane] = static_cast<std::uint16_t>(rules::position_of(a[lane], answers.lengths[lane]));
  }
  const Sample* HWY_RESTRICT samples = answers.samples;
  if (same_in_all_lanes(positions)) {
    std::memcpy(answers.point.data(), samples + (positions[0] * kLanes), sizeof(answers.point));
    return;
  }
  // There is no 16-bit gather, so each lane fetches the pair of samples that holds its own.
  const hn::Rebind<std::uint16_t, Ints> shorts;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Ints())) {
    const auto index = hn::Add(rows_in(&positions[lane]), hn::Iota(Ints(), lane));
    const auto pair = hn::GatherIndex(Ints(), reinterpret_cast<const std::int32_t*>(samples), hn::ShiftRight<1>(index));
    const auto own = hn::IfThenElse(hn::TestBit(index, hn::Set(Ints(), 1)), hn::ShiftRight<16>(pair), pair);
    hn::Store(hn::DemoteTo(shorts, hn::And(own, hn::Set(Ints(), 0xFFFF))), shorts, &answers.point[lane]);
  }
}
