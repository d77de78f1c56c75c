// The range statistics of rules.inc for all lanes of a tile, as contiguous loops over 16-bit lanes. Where the lanes'
// ranges differ, the loop covers them all and each lane masks the rest out. No include guard: simd_pulse.cpp reads
// this once for each instruction set.

using Shorts = hn::CappedTag<std::uint16_t, kLanes>;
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

// These have no constructors, which the compiler would make for the wrong instruction set: `{}` sets them to 0.
struct WideSum {
  ShortVector low, high;

  HWY_INLINE void add(ShortVector value) {
    low = hn::Add(low, value);
    high = add_if(hn::Lt(low, value), high, hn::Set(Shorts(), 1));
  }
  HWY_INLINE void store(WideSums& sums, std::size_t lane) const {
    hn::Store(low, Shorts(), &sums.low[lane]);
    hn::Store(high, Shorts(), &sums.high[lane]);
  }
};

// Two counts take turns, so that a row need not wait for the one before. They run downward, since on most processors a
// true mask already is -1.
struct Count {
  ShortVector older, newer;

  HWY_INLINE void add(hn::Mask<Shorts> counts) {
    const ShortVector sum = add_if(counts, older, hn::Set(Shorts(), 0xFFFF));
    older = newer;
    newer = sum;
  }
  HWY_INLINE ShortVector total() const { return hn::Sub(hn::Sub(hn::Zero(Shorts()), older), newer); }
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

  ShortVector threshold, lowest, highest, peak, was_above, crossings, run, longest_run;
  Count above;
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
    if constexpr (asks(uses::kAbove)) above.add(is_above);
    if constexpr (asks(uses::kPlaces)) places.add(hn::IfThenElseZero(is_above, row.place));
    if constexpr (asks(uses::kCrossings)) {
      const ShortVector minus_one_if_above = hn::VecFromMask(Shorts(), is_above);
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
    if constexpr (asks(uses::kAbove)) hn::Store(above.total(), Shorts(), &answers.above[lane]);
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
    RangeTally<Uses> tally{};
    tally.lowest = hn::Set(shorts, 0xFFFF);
    if constexpr (rules::asks_about_threshold(Uses)) tally.threshold = hn::Load(shorts, &answers.threshold[lane]);
    const ShortVector count = hn::Load(shorts, &answers.count[lane]);
    // Before a lane's range its place has wrapped round, and so is not below its count either.
    ShortVector place = hn::Sub(hn::Set(shorts, rows.begin), hn::Load(shorts, &answers.first[lane]));
    const Sample* samples = answers.samples + (rows.begin * kLanes) + lane;
    const Sample* const end = samples + ((rows.end - rows.begin) * kLanes);
    if (rows.shared) {
#pragma GCC unroll 4
      for (; samples != end; samples += kLanes, place = hn::Add(place, one)) {
        tally.add({hn::Load(shorts, samples), place, hn::Set(shorts, 0xFFFF)});
      }
    } else {
#pragma GCC unroll 4
      for (; samples != end; samples += kLanes, place = hn::Add(place, one)) {
        const auto inside = hn::Lt(place, count);
        tally.add({hn::IfThenElseZero(inside, hn::Load(shorts, samples)), place, hn::VecFromMask(shorts, inside)});
      }
    }
    tally.store(answers, lane);
  }
  if constexpr (RangeTally<Uses>::asks(uses::kSum)) {
    for (int lane = 0; lane < kLanes; ++lane) answers.sum[lane] = joined(answers.wide_sum, lane);
  }
}
