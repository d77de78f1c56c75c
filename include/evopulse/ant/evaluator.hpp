#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <evopulse/ant/ant.hpp>
#include <evopulse/ant/trail.hpp>
#include <evopulse/backend.hpp>

namespace evopulse::ant {

class Scorer;

// Floats are decimals in [-1, 1], and 16-bit integers are 1024ths.
enum class WeightType : std::uint8_t { int16, float32, float64 };

// Ants in the memory of the evaluator's GPU, contiguous as [ant][source][unit].
struct DeviceAnts {
  const void* weights = nullptr;
  WeightType type = WeightType::float32;
  std::size_t count = 0;
  int hidden = 0;
};

// Scores populations of any size on fixed trails, and keeps its buffers between calls. For one thread at a time.
// A weight that is NaN or out of range throws an InputError that gives its place.
class Evaluator {
 public:
  explicit Evaluator(std::vector<Trail> trails, const Backend& backend = Backend());
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  const std::vector<Trail>& trails() const { return trails_; }
  const Backend& backend() const { return backend_; }

  // `weights` is [ant][source][unit], and `scores` has room for one score an ant. If these ants are a slice of more,
  // errors number them from `first_ant`.
  void score(std::span<const std::int16_t> weights, int hidden, std::span<std::int32_t> scores,
             std::size_t first_ant = 0);
  void score(std::span<const float> weights, int hidden, std::span<std::int32_t> scores, std::size_t first_ant = 0);
  void score(std::span<const double> weights, int hidden, std::span<std::int32_t> scores, std::size_t first_ant = 0);

  std::vector<std::int32_t> score(const Population& population);
  int score(const Ant& ant);

  // With no trip to the host; needs the cuda backend. It first waits for the legacy default stream (DLPack's stream
  // 1), and returns once the scores are written.
  void score_on_device(const DeviceAnts& ants, std::int32_t* device_scores);

  // The same into GPU memory that lives as long as the result.
  std::shared_ptr<std::int32_t> score_on_device(const DeviceAnts& ants);

 private:
  std::vector<Trail> trails_;
  Backend backend_;
  std::unique_ptr<Scorer> scorer_;
};

}  // namespace evopulse::ant
