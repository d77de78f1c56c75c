// Pulses a flattened program on several tiles at once, so that choosing an op's code is paid once for many signals.
#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "kernels/fixed_vectors.hpp"
#include "kernels/np/lane_reading.hpp"
#include "kernels/np/primitives.hpp"
#include "kernels/np/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/np/simd_pulse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::np::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kLanes>;
using Ints = hn::RebindToSigned<Floats>;

// clang-format off: each needs those before it
#include "kernels/add_if.inc"
#include "kernels/np/simd_ranges.inc"
#include "kernels/np/simd_answers.inc"
#include "kernels/np/simd_steps.inc"
// clang-format on

constexpr std::array kReadsSignal{
#define EVOPULSE_PRIMITIVE(NAME, ...) rules::kAsks<rules::kId##NAME, uses::kSignal>,
#include "kernels/np/primitives.inc"
#undef EVOPULSE_PRIMITIVE
};

constexpr int kMostTiles = 8;
// The values of one pass, in both halves, should fit the first-level cache.
constexpr int kValueBytes = 28 * 1024;

HWY_INLINE void fill_row(float* row, float value) {
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(Floats())) {
    hn::Store(hn::Set(Floats(), value), Floats(), row + lane);
  }
}

HWY_INLINE void add_to_totals(const float* HWY_RESTRICT values, std::uint32_t weight, int tiles,
                              std::uint32_t* HWY_RESTRICT totals) {
  for (int tile = 0; tile < tiles; ++tile, values += kLanes, totals += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) totals[lane] += weight * rules::to_256ths(values[lane]);
  }
}

class Machine {
 public:
  explicit Machine(const PulseTask& task) : task_(task), program_(*task.program), ops_(program_.ops) {
    static thread_local LineBuffer<float> values;
    static thread_local LineBuffer<std::uint32_t> totals;
    const int tiles = static_cast<int>(task.end_tile - task.first_tile);
    const int fitting = std::clamp(kValueBytes / std::max<int>(1, ops_ * 2 * kLanes * sizeof(float)), 2, kMostTiles);
    width_ = divide_up(tiles, divide_up(tiles, fitting)) * kLanes;
    const int half = (ops_ * width_) + ((program_.timed + program_.fixed + 1) * kLanes);
    float* first = values.reserve((2 * half) + (kMemoryCells * width_));
    pass_ = {.set = task.set, .before = first, .after = first + half, .memory = first + (2 * half)};
    totals_ = totals.reserve((ops_ * width_) + 1);
    bind();
  }

  void run(Scores& scores) {
    for (std::uint32_t tile = task_.first_tile; tile < task_.end_tile; tile += pass_.tiles) {
      pass_.first_tile = static_cast<int>(tile);
      pass_.tiles = std::min<int>(width_ / kLanes, task_.end_tile - tile);
      pulse_all();
      report(scores);
    }
  }

 private:
  int offset_of(int slot) const { return slot < ops_ ? slot * width_ : (ops_ * width_) + ((slot - ops_) * kLanes); }
  bool is_totalled(const Op& op) const { return op.output || wants_nodes(task_.wanted); }

  void bind() {
    static thread_local LineBuffer<TileAnswers> answers;
    TileAnswers* unused = answers.reserve(ops_ * (width_ / kLanes));
    for (int index = 0; index < ops_; ++index) {
      const Op& op = task_.ops[index];
      Step& step = steps_[index];
      step.run = kRunners[op.function];
      for (int i = 0; i < kMaxInputs; ++i) {
        step.operands[i] = offset_of(op.operands[i]);
        step.strides[i] = op.operands[i] < ops_ ? kLanes : 0;
      }
      step.result = offset_of(index);
      step.channel = op.channel;
      const bool keeps = op.last_pulse > 1 && kReadsSignal[op.function];
      step.kept = keeps ? std::exchange(unused, unused + (width_ / kLanes)) : nullptr;
      if (is_totalled(op)) totalled_[totalled_count_++] = static_cast<std::uint8_t>(index);
      if (op.stores) storing_[storing_count_++] = static_cast<std::uint8_t>(index);
    }
    const float* fixed = task_.numbers + (program_.rows * program_.timed);
    for (int i = 0; i < program_.fixed; ++i) {
      for (float* half : {pass_.before, pass_.after}) fill_row(half + offset_of(ops_ + program_.timed + i), fixed[i]);
    }
  }

  void pulse_all() {
    std::fill_n(pass_.before, ops_ * width_, 0.0F);
    if (program_.uses_memory) std::fill_n(pass_.memory, kMemoryCells * width_, 0.0F);
    for (int i = 0; i < totalled_count_; ++i) std::fill_n(totals_ + offset_of(totalled_[i]), width_, 0U);
    int running = ops_;
    for (pass_.pulse = 1; running > 0 && pass_.pulse <= task_.ops[0].last_pulse; ++pass_.pulse) {
      // A settled op's value must stand in both halves.
      for (; task_.ops[running - 1].last_pulse < pass_.pulse; --running) {
        std::copy_n(pass_.before + offset_of(running - 1), width_, pass_.after + offset_of(running - 1));
      }
      pulse_once(running);
      std::swap(pass_.before, pass_.after);
    }
  }

  void pulse_once(int running) {
    const float* timed = task_.numbers + ((std::min<int>(pass_.pulse, program_.rows) - 1) * program_.timed);
    for (int i = 0; i < program_.timed; ++i) fill_row(pass_.before + (ops_ * width_) + (i * kLanes), timed[i]);
    for (int index = 0; index < running; ++index) steps_[index].run(steps_[index], pass_);
    for (int i = 0; i < storing_count_ && storing_[i] < running; ++i) write_memory(steps_[storing_[i]], pass_);
    for (int i = 0; i < totalled_count_ && totalled_[i] < running; ++i) {
      const int index = totalled_[i];
      add_to_totals(pass_.after + (index * width_),
                    pulse_weight(pass_.pulse, task_.ops[index].last_pulse, program_.pulses), pass_.tiles,
                    totals_ + (index * width_));
    }
  }

  void report(Scores& scores) const {
    const Wanted& wanted = task_.wanted;
    const Scores::Place& place = program_.place;
    const int lanes = pass_.tiles * kLanes;
    HWY_ALIGN_MAX double sums[kMostTiles * kLanes];
    if (wanted.responses || wanted.moments) {
      std::fill_n(sums, lanes, static_cast<double>(program_.folded_total));
      for (int i = 0; i < totalled_count_; ++i) {
        if (task_.ops[totalled_[i]].output) add_totals(totalled_[i], sums);
      }
      deliver(sums, program_.outputs, wanted.responses ? &scores.responses[place.response] : nullptr,
              wanted.moments ? &scores.moments[program_.job] : nullptr);
    }
    for (int index = 0; wants_nodes(wanted) && index < ops_; ++index) {
      const std::size_t node = task_.ops[index].node;
      std::fill_n(sums, lanes, 0.0);
      add_totals(index, sums);
      deliver(sums, 1, wanted.node_means ? &scores.node_means[place.node_mean + (node * pass_.set.signals)] : nullptr,
              wanted.node_moments ? &scores.node_moments[place.node + node] : nullptr);
    }
  }

  HWY_INLINE void add_totals(int index, double* HWY_RESTRICT sums) const {
    const std::uint32_t* HWY_RESTRICT totals = totals_ + (index * width_);
    for (int lane = 0; lane < pass_.tiles * kLanes; ++lane) sums[lane] += totals[lane];
  }

  // Turns the totals of so many nodes into means, and those into results.
  void deliver(const double* sums, std::uint32_t nodes, std::int32_t* results, Moments* moments) const {
    // rules::mean_of without its division: the added half keeps each quotient further from an integer than rounding can
    // move it.
    const std::uint32_t weight = std::max(1U, nodes * weight_of_pulses(program_.pulses));
    const std::uint32_t half = weight / 2;
    const double reciprocal = 1.0 / weight;
    const int lanes = pass_.tiles * kLanes;
    HWY_ALIGN_MAX std::int32_t means[kMostTiles * kLanes];
    for (int lane = 0; lane < lanes; ++lane)
      means[lane] = static_cast<std::int32_t>((sums[lane] + (half + 0.5)) * reciprocal);

    const std::size_t first = static_cast<std::size_t>(pass_.first_tile) * kLanes;
    if (results != nullptr)
      std::copy_n(means, std::min<std::size_t>(lanes, pass_.set.signals - first), results + first);
    if (moments == nullptr) return;
    const std::int32_t* values = &task_.target->values[first];
    const std::int32_t* weights = &task_.target->weights[first];
    Moments part;
    for (int lane = 0; lane < lanes; ++lane) add_to_moments(part, means[lane], values[lane], weights[lane]);
    for (const auto sum : {&Moments::wr, &Moments::wrr, &Moments::wry}) {
      if (task_.alone) {
        moments->*sum += part.*sum;
      } else {
        std::atomic_ref(moments->*sum).fetch_add(part.*sum, std::memory_order_relaxed);
      }
    }
  }

  const PulseTask& task_;
  const FlatProgram& program_;
  int ops_;
  int width_;  // the most lanes of a pass
  Pass pass_;
  std::uint32_t* totals_;  // laid out like the ops' values
  std::array<Step, kMaxNodes> steps_;
  std::array<std::uint8_t, kMaxNodes> totalled_, storing_;  // indices of ops
  int totalled_count_ = 0;
  int storing_count_ = 0;
};

}  // namespace

void pulse_tiles_here(const PulseTask& task, Scores& scores) { Machine(task).run(scores); }

}  // namespace evopulse::np::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse::np {

HWY_EXPORT(pulse_tiles_here);

void pulse_tiles(const PulseTask& task, Scores& scores) { HWY_DYNAMIC_DISPATCH(pulse_tiles_here)(task, scores); }

}  // namespace evopulse::np
#endif
