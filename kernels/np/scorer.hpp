// What the Evaluator asks of a backend. It has checked every argument but the programs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/np/evaluator.hpp>

#include "kernels/np/flat.hpp"

namespace evopulse::np {

// Padded to whole tiles with weights of 0.
struct Target {
  std::vector<std::int32_t> values;
  std::vector<std::int32_t> weights;
};

struct Batch {
  std::span<const Job> jobs;
  std::span<const FlatChunk> chunks;  // the same jobs, flattened; the reference's hold none
  // Fills so many chunks from the first named on, and throws if a program is bad. A scorer must have each filled once.
  std::function<void(std::size_t first, std::size_t count)> flatten;
  Wanted wanted;
  float* device_responses = nullptr;
};

class Scorer {
 public:
  virtual ~Scorer() = default;

  virtual void load_signals(int set, const Signals& signals, std::span<const Channel> channels) = 0;
  // Only on a GPU, as is Batch::device_responses.
  virtual void load_device_signals(int /*set*/, const DeviceSignals& /*signals*/) {}
  virtual std::shared_ptr<float> allocate_on_gpu(std::size_t /*count*/) { return {}; }
  virtual bool is_on_gpu() const { return false; }
  virtual void load_target(int number, Target target) = 0;

  // `scores` has its places and sizes, and its moments are 0. The results of folded nodes may be left as anything.
  virtual void score(const Batch& batch, Scores& scores) = 0;
};

std::unique_ptr<Scorer> make_reference_scorer(const Backend& backend);
std::unique_ptr<Scorer> make_cpu_scorer(const Backend& backend);

// The item with that number, after growing `items` to hold it.
template <class Item>
Item& numbered(std::vector<Item>& items, int number) {
  const auto index = static_cast<std::size_t>(number);
  if (index >= items.size()) items.resize(index + 1);
  return items[index];
}

}  // namespace evopulse::np
