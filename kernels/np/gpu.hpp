// The cuda backend in two halves: a scorer in plain C++ that plans everything, and a device that only copies and
// launches. The tests put a device on the host in its place, so all but those few calls run without a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/cuda/device.hpp"
#include "kernels/np/flat.hpp"
#include "kernels/np/gpu_loading.hpp"
#include "kernels/np/scorer.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::np {

// A block pulses one program on `tiles` tiles. Its ops are dealt to its warps, and a thread has one lane of each tile.
struct BlockShape {
  int ops;  // of one warp, which keeps them in registers
  int tiles;
  int most_warps;
  int resident_warps;  // how many a multiprocessor must hold, which caps the registers
  bool is_plain = false;
};

// The first that suits a job is taken. Four tiles make shared memory's loads 128 bits wide, and share out the cost of
// choosing an op's code; the others fit larger programs into Turing's 48 KB, and waste less on small sets.
// The last stands in for the first where no op is general, no node's results are wanted, and a response's total fits
// 32 bits. It then needs no call and a quarter of the totals, so that a third more warps fit.
inline constexpr std::array<BlockShape, 4> kBlockShapes{
    {{4, 4, 16, 24}, {8, 2, 16, 16}, {8, 1, 32, 32}, {4, 4, 16, 32, true}}};
inline constexpr int kPlainShape = 3;

// A warp's values lie together, so that one address serves all its stores.
EVOPULSE_HD int word_of_op(int ops_of_warp, int tiles, int warp, int i) {
  return ((warp * ops_of_warp) + i) * kLanes * tiles;
}

// Where things lie in a block's shared memory, in 32-bit words. The ops' values come first, as [warp][op][lane][tile].
struct SharedLayout {
  int numbers;  // [number][tile]: one copy for all lanes, which a load broadcasts
  int halves;   // [2][tile][lane]: the low and high 16 bits of the OUTPUT nodes' totals, added up apart
  int cells;    // [2][cell][tile][lane]: the memory, and the latest claim on each cell
  int end;

  EVOPULSE_HD SharedLayout(int ops_of_warp, int tiles, int warps)
      : numbers(ops_of_warp * warps * kLanes * tiles),
        halves(numbers + (ops_of_warp * warps * kMaxInputs * tiles)),
        cells(halves + (2 * tiles * kLanes)),
        end(cells + (2 * kMemoryCells * tiles * kLanes)) {}
};

// The cheap functions are compiled into each of a thread's ops. All others, users' too, share one copy.
enum class OpPath : int { kArithmetic, kPoint, kAverage, kRead, kStore, kOutput, kCopy, kGeneral };

// An Op, decoded once by the host and not by every block. Op i of warp w is op number i * warps + w.
struct alignas(16) GpuOp {
  std::array<std::uint16_t, kMaxInputs> operands;  // words of shared memory, for lane 0
  std::uint32_t extra;  // its channel's first row (32 bits of rows span 256 GB), or the bits of arithmetic's sign
  std::uint8_t path;
  std::uint8_t function;
  std::uint8_t node;
  std::uint8_t later_pulses;  // its last pulse, less 1
};

struct alignas(16) GpuJob {
  FlatProgram program;  // its ops and numbers are counted from the launch's
  TileView set;
  const std::int32_t* values;  // of the target
  const std::int32_t* weights;
};

// Block (x, y) runs job x on the group of tiles `first_group` + y. Neighbouring blocks thus read the same signals,
// which keeps them in the first-level cache.
struct PulseLaunch {
  const GpuJob* jobs;
  const GpuOp* ops;
  const float* numbers;
  // Null if not wanted.
  std::int32_t* responses;
  float* float_responses;
  Moments* moments;
  std::int32_t* node_means;
  Moments* node_moments;
  std::uint32_t job_count, first_group, groups;
  int shape;  // in kBlockShapes
  int warps;
  int shared_bytes;
};

// A GPU with the graphs' kernels, which are queued.
class GpuDevice : public cuda::Device {
 public:
  virtual void launch(const PulseLaunch& launch) = 0;
  virtual void launch(const LoadLaunch& launch) = 0;
};

std::unique_ptr<GpuDevice> make_cuda_device(int device);
std::unique_ptr<Scorer> make_gpu_scorer(const Backend& backend, std::unique_ptr<GpuDevice> device);

}  // namespace evopulse::np
