// One op on the tiles of one pass. No include guard: simd_pulse.cpp reads this once for each instruction set.

// The tiles that are pulsed together, and the state of their signals.
struct Pass {
  TileView set;
  int first_tile;
  int tiles;
  int pulse;
  // The slots of the pulse before, and of this one: a row for each tile of each op, then one row for each number.
  float* before;
  float* after;
  float* memory;  // [tile][cell][lane]
};

// An op, with its slots as offsets into a half. A number's stride from tile to tile is 0.
struct Step {
  void (*run)(const Step&, const Pass&);
  std::array<int, kMaxInputs> operands;
  std::array<int, kMaxInputs> strides;
  int result;
  int channel;
  TileAnswers* kept;  // one for each tile, or null if it reads the signal once or never
};

HWY_INLINE hn::Vec<Ints> cells_named_by(const float* values) {
  return hn::And(hn::ConvertTo(Ints(), hn::Load(Floats(), values)), hn::Set(Ints(), kMemoryCells - 1));
}

HWY_INLINE hn::Mask<Floats> is_cell(hn::Vec<Ints> cells, int cell) {
  return hn::RebindMask(Floats(), hn::Eq(cells, hn::Set(Ints(), cell)));
}

// With so few cells, blending them all beats a gather or a scatter.
HWY_INLINE void read_memory(const float* memory, const float* addresses, float* values) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Floats())) {
    const auto cells = cells_named_by(addresses + lane);
    const auto by_bit = [&](int bit, auto if_clear, auto if_set) HWY_ATTR {
      return hn::IfThenElse(hn::RebindMask(Floats(), hn::TestBit(cells, hn::Set(Ints(), bit))), if_set, if_clear);
    };
    const auto pair = [&](int cell) HWY_ATTR {
      const float* content = memory + (cell * kLanes) + lane;
      return by_bit(1, hn::Load(Floats(), content), hn::Load(Floats(), content + kLanes));
    };
    hn::Store(by_bit(4, by_bit(2, pair(0), pair(2)), by_bit(2, pair(4), pair(6))), Floats(), values + lane);
  }
}

void write_memory(const Step& step, const Pass& pass) {
  for (int tile = 0; tile < pass.tiles; ++tile) {
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Floats())) {
      const auto cells = cells_named_by(pass.before + step.operands[1] + (tile * step.strides[1]) + lane);
      const auto value = hn::Load(Floats(), pass.after + step.result + (tile * kLanes) + lane);
      float* content = pass.memory + (tile * kMemoryCells * kLanes) + lane;
      for (int cell = 0; cell < kMemoryCells; ++cell, content += kLanes) {
        hn::Store(hn::IfThenElse(is_cell(cells, cell), value, hn::Load(Floats(), content)), Floats(), content);
      }
    }
  }
}

template <int Id>
HWY_INLINE void run_lanes(const float* HWY_RESTRICT a, const float* HWY_RESTRICT b, const float* HWY_RESTRICT c,
                          const float* HWY_RESTRICT d, const TileAnswers& answers, float* HWY_RESTRICT result) {
  HWY_ALIGN_MAX float values[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    values[lane] = rules::unsaturated<Id>(a[lane], b[lane], c[lane], d[lane], LaneReading{answers, lane});
  }
  // rules::saturate, for which compilers spend five instructions in place of two.
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Floats())) {
    const auto value = hn::Load(Floats(), values + lane);
    const auto capped = hn::Min(value, hn::Set(Floats(), kMaxValue));
    hn::Store(hn::IfThenElseZero(hn::Gt(value, hn::Zero(Floats())), capped), Floats(), result + lane);
  }
}

template <int Id>
void run_step(const Step& shared_step, const Pass& shared_pass) {
  // Copies, which the compiler knows that no store changes.
  const Step step = shared_step;
  const Pass pass = shared_pass;
  TileAnswers passing;
  for (int tile = 0; tile < pass.tiles; ++tile) {
    TileAnswers& answers = rules::kAsks<Id, uses::kSignal> && step.kept != nullptr ? step.kept[tile] : passing;
    [[maybe_unused]] const bool kept = step.kept != nullptr && pass.pulse > 1;
    if constexpr (rules::kAsks<Id, uses::kPulse>) answers.pulse = static_cast<float>(pass.pulse);
    const float* a = pass.before + step.operands[0] + (tile * step.strides[0]);
    const float* b = pass.before + step.operands[1] + (tile * step.strides[1]);
    const float* c = pass.before + step.operands[2] + (tile * step.strides[2]);
    const float* d = pass.before + step.operands[3] + (tile * step.strides[3]);
    if constexpr (rules::kAsks<Id, uses::kRead>) {
      read_memory(pass.memory + (tile * kMemoryCells * kLanes), a, answers.cell.data());
    }
    if constexpr (rules::kAsks<Id, uses::kSignal>) {
      const std::size_t start = (step.channel * pass.set.channel_size) + pass.set.tiles[pass.first_tile + tile].start;
      answers.samples = pass.set.samples + start;
      answers.lengths = pass.set.lengths + (static_cast<std::size_t>(pass.first_tile + tile) * kLanes);
      if constexpr (rules::kAsks<Id, uses::kPoint>) answer_point(a, kept, answers);
      if constexpr (rules::kAsks<Id, uses::kRange>) {
        const std::uint32_t* sums = pass.set.sums != nullptr ? pass.set.sums + start : nullptr;
        answer_range<rules::Primitive<Id>::kUses>(a, b, c, sums, kept, answers);
      }
    }
    run_lanes<Id>(a, b, c, d, answers, pass.after + step.result + (tile * kLanes));
  }
}

constexpr std::array kRunners{
#define EVOPULSE_PRIMITIVE(NAME, ...) &run_step<rules::kId##NAME>,
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE
};
