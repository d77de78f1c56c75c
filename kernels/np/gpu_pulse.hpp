// The pulse kernel, as phases between barriers that the host can call too. Lanes are signals, so a warp never parts
// ways over an op. Each pulse has two phases: every warp computes its ops into registers, and then stores them. So
// values need only one copy in shared memory, and an op that has settled costs nothing.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/np/gpu.hpp"
#include "kernels/np/gpu_ops.hpp"

namespace evopulse::np {

template <int Shape>
class PulseThread {
 public:
  static constexpr int kOps = kBlockShapes[Shape].ops;
  static constexpr int kTiles = kBlockShapes[Shape].tiles;
  static constexpr bool kIsPlain = kBlockShapes[Shape].is_plain;
  static_assert(kOps * kMaxInputs <= kLanes, "each of a program's numbers needs a thread to look after it");

  // A launch has as many groups as its largest set needs.
  EVOPULSE_HD static bool has_work(const GpuJob& job, std::uint32_t group) {
    return group * kTiles < job.set.tile_count;
  }

  EVOPULSE_HD PulseThread(const PulseLaunch& launch, const GpuJob& job, std::uint32_t group, void* shared, int thread)
      : launch_(launch),
        job_(job),
        layout_(kOps, kTiles, launch.warps),
        lanes_(job.set, group * kTiles, static_cast<std::uint32_t*>(shared), layout_, thread % kLanes),
        first_tile_(group * kTiles),
        thread_(thread),
        warp_(same_in_warp(thread / kLanes)),
        own_word_(kept_in_register(word_of_op(kOps, kTiles, warp_, 0) + (lanes_.lane * kTiles), lanes_.lane)),
        pulses_(job.program.pulses),
        timed_(job.program.timed),
        timed_rows_(thread < timed_ ? job.program.rows : 0),
        sources_(launch.ops + job.program.first_op) {}

  EVOPULSE_HD void start() {
    const FlatProgram program = job_.program;
    if (program.ops > 0) take_ops(program.ops);
    if (thread_ < timed_ + program.fixed) {
      set_number(thread_ < timed_ ? number(0) : number(program.rows - 1));  // the fixed ones follow the last row
    }
    fetch_number(1);
    const int end = program.uses_memory ? layout_.end : layout_.cells;
    for (int word = layout_.halves + thread_; word < end; word += launch_.warps * kLanes) lanes_.shared[word] = 0;
  }

  EVOPULSE_HD void compute(int pulse) {
    EVOPULSE_UNROLL
    for (int i = 0; i < kOps; ++i) {
      MyOp& op = ops_[i];
      if (pulse <= op.last_arithmetic_pulse) {
        op.value = arithmetic(std::bit_cast<float>(op.extra), lanes_.values_at(op.a), lanes_.values_at(op.b));
      } else if (pulse > op.last_pulse) {
        break;
      } else if (op.path == OpPath::kPoint) {
        op.value = lanes_.point(op.extra, lanes_.values_at(op.a));
      } else if (op.path == OpPath::kAverage) {
        op.value = lanes_.average(op.extra, lanes_.values_at(op.a), lanes_.values_at(op.b));
      } else if (op.path == OpPath::kRead) {
        op.value = lanes_.read(lanes_.values_at(op.a));
      } else if (!kIsPlain && op.path == OpPath::kGeneral) {
        const GpuOp source = source_of(i);
        op.value =
            lanes_.general(source.function, op.extra,
                           {op.a, op.b, word_of_operand(source.operands[2]), word_of_operand(source.operands[3])},
                           pulse, job_.program.uses_memory);
      } else {
        op.value = lanes_.values_at(op.a);  // WRITE and OUTPUT
        if (op.path == OpPath::kStore) op.extra = lanes_.claim_cells(lanes_.values_at(op.b), claim_of(i, pulse));
      }
    }
  }

  EVOPULSE_HD void commit(int pulse) {
    EVOPULSE_UNROLL
    for (int i = 0; i < kOps; ++i) {
      if (pulse <= ops_[i].last_pulse) lanes_.values_at(word_of(i)) = ops_[i].value;
    }
    if (has_more_to_commit_ == 0) return;
    if (pulse < timed_rows_) set_number(next_number_);
    fetch_number(pulse + 1);
    EVOPULSE_UNROLL
    for (int i = 0; i < kOps; ++i) {
      MyOp& op = ops_[i];
      if (pulse > op.last_pulse) break;
      if (op.path == OpPath::kStore) lanes_.store_if_claimed(op.extra, op.value, claim_of(i, pulse));
      if (op.path == OpPath::kOutput || wants_nodes()) add_to_totals(i, pulse);
    }
  }

  EVOPULSE_HD void report_nodes() {
    if constexpr (kIsPlain) {
      if (has_more_to_commit_ != 0) add_to_response(totals_[0]);
    } else {
      EVOPULSE_UNROLL
      for (int i = 0; i < kOps; ++i) {
        if (ops_[i].last_pulse == 0) break;
        if (ops_[i].path == OpPath::kOutput) add_to_response(totals_[i]);
        if (wants_nodes()) report_node(totals_[i], source_of(i).node);
      }
    }
  }

  // The tiles are dealt to the warps.
  EVOPULSE_HD void report_responses() {
    const FlatProgram& program = job_.program;
    for (int k = warp_; k < kTiles; k += launch_.warps) {
      const std::uint64_t total = program.folded_total + *half_of(0, k) + (std::uint64_t{*half_of(1, k)} << 16U);
      const std::int32_t response = rules::mean_of(total, program.outputs * weight_of_pulses(pulses_));
      Moments moments;
      if (const std::uint32_t signal = signal_of(k); signal < job_.set.signals) {
        const std::size_t place = program.place.response + signal;
        if (launch_.responses != nullptr) launch_.responses[place] = response;
        if (launch_.float_responses != nullptr) launch_.float_responses[place] = static_cast<float>(response) / 256;
        if (launch_.moments != nullptr) add_to_moments(moments, response, job_.values[signal], job_.weights[signal]);
      }
      if (launch_.moments != nullptr) add_across_warp(launch_.moments + program.job, moments, lanes_.lane);
    }
  }

 private:
  using Values = TileValues<kTiles>;
  using Totals = std::array<std::uint32_t, kTiles>;

  // Every index into these is a constant once the loops are unrolled, so they live in registers.
  struct MyOp {
    OpPath path;
    int last_pulse;             // 0 if the warp has fewer ops; never above that of the op before
    int last_arithmetic_pulse;  // the same, or 0 on another path: the commonest ops take one branch
    int a, b;                   // words of shared memory
    std::uint32_t extra;  // the first row of its channel, the cells that a WRITE has claimed, or arithmetic's sign
    Values value;
  };

  EVOPULSE_HD int slot_of(int i) const { return (i * launch_.warps) + warp_; }
  EVOPULSE_HD const GpuOp& source_of(int i) const { return sources_[slot_of(i)]; }
  EVOPULSE_HD std::uint32_t signal_of(int k) const { return ((first_tile_ + k) * kLanes) + lanes_.lane; }
  EVOPULSE_HD bool wants_nodes() const {
    return !kIsPlain && (launch_.node_means != nullptr || launch_.node_moments != nullptr);
  }
  EVOPULSE_HD int word_of(int i) const { return own_word_ + word_of_op(kOps, kTiles, 0, i); }
  EVOPULSE_HD int word_of_operand(int word) const {
    return word < layout_.numbers ? word + (lanes_.lane * kTiles) : word;
  }
  EVOPULSE_HD std::uint32_t* half_of(int half, int k) const {
    return lanes_.shared + layout_.halves + (((half * kTiles) + k) * kLanes) + lanes_.lane;
  }
  // Of all WRITEs to a cell the greatest claim wins: the last node of the latest pulse.
  EVOPULSE_HD std::uint32_t claim_of(int i, int pulse) const { return (pulse * kMaxNodes) + slot_of(i); }
  EVOPULSE_HD float number(int row) const {
    return launch_.numbers[job_.program.first_number + (row * timed_) + thread_];
  }

  // A pulse before it is needed, so that nothing waits for it.
  EVOPULSE_HD void fetch_number(int row) {
    if (row < timed_rows_) next_number_ = number(row);
  }

  EVOPULSE_HD void set_number(float number) const {
    Values copies;
    EVOPULSE_UNROLL
    for (int k = 0; k < kTiles; ++k) copies.of[k] = number;
    lanes_.values_at(layout_.numbers + (thread_ * kTiles)) = copies;
  }

  // Without branches, so that all the loads are in flight together.
  EVOPULSE_HD void take_ops(int count) {
    has_more_to_commit_ = int{wants_nodes()} | int{warp_ * kLanes < timed_};
    EVOPULSE_UNROLL
    for (int i = 0; i < kOps; ++i) {
      const GpuOp source = sources_[std::min(slot_of(i), count - 1)];
      MyOp& op = ops_[i];
      op.path = static_cast<OpPath>(source.path);
      op.last_pulse = slot_of(i) < count ? source.later_pulses + 1 : 0;
      op.a = word_of_operand(source.operands[0]);
      op.b = word_of_operand(source.operands[1]);
      op.last_arithmetic_pulse = op.path == OpPath::kArithmetic ? op.last_pulse : 0;
      op.extra = source.extra;
      has_more_to_commit_ |= int{op.path == OpPath::kOutput} | int{op.path == OpPath::kStore};
    }
    EVOPULSE_UNROLL
    for (int i = 0; i < kOps; ++i) lanes_.values_at(word_of(i)) = {};
  }

  EVOPULSE_HD void add_to_totals(int i, int pulse) {
    const MyOp& op = ops_[i];
    const std::uint32_t weight = pulse_weight(pulse, op.last_pulse, pulses_);
    EVOPULSE_UNROLL
    for (int k = 0; k < kTiles; ++k) totals_[kIsPlain ? 0 : i][k] += weight * rules::to_256ths(op.value.of[k]);
  }

  EVOPULSE_HD void add_to_response(const Totals& totals) const {
    EVOPULSE_UNROLL
    for (int k = 0; k < kTiles; ++k) {
      add_atomically(half_of(0, k), totals[k] & 0xFFFFU);
      add_atomically(half_of(1, k), totals[k] >> 16U);
    }
  }

  EVOPULSE_HD void report_node(const Totals& totals, std::size_t node) const {
    const Scores::Place& place = job_.program.place;
    Moments moments;
    EVOPULSE_UNROLL
    for (int k = 0; k < kTiles; ++k) {
      const std::uint32_t signal = signal_of(k);
      if (signal >= job_.set.signals) continue;
      const std::int32_t mean = rules::mean_of(totals[k], weight_of_pulses(pulses_));
      if (launch_.node_means != nullptr)
        launch_.node_means[place.node_mean + (node * job_.set.signals) + signal] = mean;
      if (launch_.node_moments != nullptr) add_to_moments(moments, mean, job_.values[signal], job_.weights[signal]);
    }
    if (launch_.node_moments != nullptr)
      add_across_warp(launch_.node_moments + place.node + node, moments, lanes_.lane);
  }

  const PulseLaunch& launch_;
  const GpuJob& job_;
  SharedLayout layout_;
  ThreadLanes<kTiles> lanes_;
  std::uint32_t first_tile_;
  int thread_, warp_;
  int own_word_;  // of its first op
  int pulses_, timed_;
  int timed_rows_;  // of this thread's number
  const GpuOp* sources_;
  int has_more_to_commit_ = 0;  // than the values
  float next_number_ = 0;
  std::array<MyOp, kOps> ops_{};
  std::array<Totals, kIsPlain ? 1 : kOps> totals_{};  // of each op, or of all the OUTPUTs together
};

// `phase(work)` calls `work` on every thread of the block, and is followed by a barrier.
template <class Phase>
EVOPULSE_HD void pulse_block(const PulseLaunch& launch, const GpuJob& job, const Phase& phase) {
  const int last_pulse = job.program.ops > 0 ? launch.ops[job.program.first_op].later_pulses + 1 : 0;
  phase([](auto& thread) { thread.start(); });
  for (int pulse = 1; pulse <= last_pulse; ++pulse) {
    phase([pulse](auto& thread) { thread.compute(pulse); });
    phase([pulse](auto& thread) { thread.commit(pulse); });
  }
  phase([](auto& thread) { thread.report_nodes(); });
  phase([](auto& thread) { thread.report_responses(); });
}

}  // namespace evopulse::np
