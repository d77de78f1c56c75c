// Finds the samples that a primitive asks about, for all lanes of a tile. Gathers are the dearest thing that the cpu
// backend does, so lanes that agree take a plain load, and answers are kept for as long as the positions stand still.
// No include guard: simd_pulse.cpp reads this once for each instruction set.

using Words = hn::RebindToUnsigned<Ints>;
using Positions = PerLane<std::uint16_t>;

HWY_INLINE bool same_in_all_lanes(const Positions& values) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Shorts())) {
    if (!hn::AllTrue(Shorts(), hn::Eq(hn::Load(Shorts(), &values[lane]), hn::Set(Shorts(), values[0])))) return false;
  }
  return true;
}

HWY_INLINE bool same(const Positions& these, const Positions& those) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Shorts())) {
    if (!hn::AllTrue(Shorts(), hn::Eq(hn::Load(Shorts(), &these[lane]), hn::Load(Shorts(), &those[lane]))))
      return false;
  }
  return true;
}

// A plain assignment may copy in narrower pieces, which the next vector load would wait for.
HWY_INLINE void copy_lanes(const Sample* from, Positions& to) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Shorts())) {
    hn::Store(hn::Load(Shorts(), from + lane), Shorts(), &to[lane]);
  }
}

// Where each lane's item lies in a tile.
HWY_INLINE hn::Vec<Ints> offsets_of(const Positions& positions, std::size_t lane) {
  static_assert(kLanes == 1 << 5);
  const auto rows = hn::PromoteTo(Ints(), hn::Load(hn::Rebind<std::uint16_t, Ints>(), &positions[lane]));
  return hn::Add(hn::ShiftLeft<5>(rows), hn::Iota(Ints(), lane));
}

HWY_INLINE hn::Vec<Words> sums_before(const std::uint32_t* sums, const Positions& positions, bool agreed,
                                      std::size_t lane) {
  if (agreed) return hn::Load(Words(), sums + (positions[0] * kLanes) + lane);
  return hn::GatherIndex(Words(), sums, offsets_of(positions, lane));
}

HWY_INLINE RowSpan covering_rows(const Positions& first, const Positions& end) {
  if (same_in_all_lanes(first) && same_in_all_lanes(end)) return {first[0], end[0], true};
  std::uint16_t lowest = 0xFFFF;
  std::uint16_t highest = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    lowest = std::min(lowest, first[lane]);
    highest = std::max(highest, end[lane]);
  }
  return {lowest, highest, false};
}

// With `kept`, `answers` holds this op's for this tile from the pulse before.
template <std::uint32_t Uses>
HWY_INLINE void answer_range(const float* HWY_RESTRICT a, const float* HWY_RESTRICT b, const float* HWY_RESTRICT c,
                             const std::uint32_t* sums, bool kept, TileAnswers& answers) {
  HWY_ALIGN_MAX Positions first, end, count, threshold;
  const std::int32_t* HWY_RESTRICT lengths = answers.lengths;
  for (int lane = 0; lane < kLanes; ++lane) {
    const auto from = static_cast<std::uint16_t>(rules::position_of(a[lane], lengths[lane]));
    const auto to = static_cast<std::uint16_t>(rules::position_of(b[lane], lengths[lane]));
    first[lane] = std::min(from, to);
    end[lane] = static_cast<std::uint16_t>(std::max(from, to) + 1);
    count[lane] = static_cast<std::uint16_t>(end[lane] - first[lane]);
  }
  if constexpr (rules::asks_about_threshold(Uses)) {
    for (int lane = 0; lane < kLanes; ++lane) threshold[lane] = rules::threshold_of(c[lane]);
    kept = kept && same(answers.threshold, threshold);
    copy_lanes(threshold.data(), answers.threshold);
  }
  if (kept && same(answers.first, first) && same(answers.count, count)) return;
  copy_lanes(first.data(), answers.first);
  copy_lanes(count.data(), answers.count);
  constexpr std::uint32_t kStatistics = Uses & ~(uses::kPulse | uses::kRead | uses::kPoint | uses::kRange);
  if (kStatistics == 0) return;
  if ((kStatistics | uses::kRange) != uses::kSum || sums == nullptr) {
    tally_range<Uses>(covering_rows(first, end), answers);
    return;
  }
  const bool first_agreed = same_in_all_lanes(first);
  const bool end_agreed = same_in_all_lanes(end);
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Words())) {
    hn::Store(hn::Sub(sums_before(sums, end, end_agreed, lane), sums_before(sums, first, first_agreed, lane)), Words(),
              &answers.sum[lane]);
  }
}

HWY_INLINE void answer_point(const float* HWY_RESTRICT a, bool kept, TileAnswers& answers) {
  HWY_ALIGN_MAX Positions positions;
  const std::int32_t* HWY_RESTRICT lengths = answers.lengths;
  for (int lane = 0; lane < kLanes; ++lane) {
    positions[lane] = static_cast<std::uint16_t>(rules::position_of(a[lane], lengths[lane]));
  }
  if (kept && same(answers.position, positions)) return;
  copy_lanes(positions.data(), answers.position);
  if (same_in_all_lanes(positions)) {
    copy_lanes(answers.samples + (positions[0] * kLanes), answers.point);
    return;
  }
  // There is no 16-bit gather, so each lane fetches the pair of samples that holds its own.
  const auto* pairs = reinterpret_cast<const std::int32_t*>(answers.samples);
  const hn::Rebind<std::uint16_t, Ints> shorts;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Ints())) {
    const auto offsets = offsets_of(positions, lane);
    const auto pair = hn::GatherIndex(Ints(), pairs, hn::ShiftRight<1>(offsets));
    const auto own = hn::IfThenElse(hn::TestBit(offsets, hn::Set(Ints(), 1)), hn::ShiftRight<16>(pair), pair);
    hn::Store(hn::DemoteTo(shorts, hn::And(own, hn::Set(Ints(), 0xFFFF))), shorts, &answers.point[lane]);
  }
}
