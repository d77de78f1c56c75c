#include <evopulse/ant/evaluator.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <evopulse/error.hpp>

#include "host/ant/checks.hpp"
#include "kernels/ant/gpu/gpu_scorer.hpp"
#include "kernels/ant/scorer.hpp"

namespace evopulse::ant {
namespace {

template <class Weight>
void score_weights(Scorer& scorer, std::span<const Weight> weights, int hidden, std::span<std::int32_t> scores,
                   std::size_t first_ant) {
  require_shape(weights.size(), scores.size(), hidden);
  const std::size_t size = weight_count(hidden);
  const auto round = [&](std::size_t first, std::size_t count, Octet* rows) {
    if (pack(weights.subspan(first * size, count * size), hidden, rows)) return;
    // From the very start, so that the message does not depend on which thread came first.
    const auto bad = std::ranges::find_if_not(weights, [](Weight weight) { return is_weight(weight); });
    throw_bad_weight((first_ant * size) + (bad - weights.begin()), hidden,
                     bad == weights.end() ? "changing" : fmt::to_string(*bad), std::is_integral_v<Weight>);
  };
  scorer.score(round, hidden, scores);
}

GpuScorer& gpu_of(Scorer& scorer) {
  auto* gpu = dynamic_cast<GpuScorer*>(&scorer);
  if (gpu == nullptr) throw BackendError("weights in GPU memory need the cuda backend");
  return *gpu;
}

}  // namespace

Evaluator::Evaluator(std::vector<Trail> trails, const Backend& backend)
    : trails_(std::move(trails)), backend_(backend) {
  require_valid(trails_);
  scorer_ = make_scorer(trails_, backend_);
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::score(std::span<const std::int16_t> weights, int hidden, std::span<std::int32_t> scores,
                      std::size_t first_ant) {
  score_weights(*scorer_, weights, hidden, scores, first_ant);
}

void Evaluator::score(std::span<const float> weights, int hidden, std::span<std::int32_t> scores,
                      std::size_t first_ant) {
  score_weights(*scorer_, weights, hidden, scores, first_ant);
}

void Evaluator::score(std::span<const double> weights, int hidden, std::span<std::int32_t> scores,
                      std::size_t first_ant) {
  score_weights(*scorer_, weights, hidden, scores, first_ant);
}

std::vector<std::int32_t> Evaluator::score(const Population& population) {
  require_shape(0, 0, population.hidden);
  std::vector<std::int32_t> scores(population.size());
  score(population.weights, population.hidden, scores);
  return scores;
}

int Evaluator::score(const Ant& ant) {
  std::int32_t eaten = 0;
  score(ant.weights, ant.hidden, {&eaten, 1});
  return eaten;
}

void Evaluator::score_on_device(const DeviceAnts& ants, std::int32_t* device_scores) {
  GpuScorer& gpu = gpu_of(*scorer_);
  require_shape(0, 0, ants.hidden);
  const auto require_here = [&](const void* address, std::string_view name) {
    if (ants.count == 0 || gpu.device().holds(address)) return;
    throw InputError(fmt::format("{} must be in the memory of GPU {}", name, backend_.device()));
  };
  require_here(ants.weights, "weights");
  require_here(device_scores, "scores");
  if (const auto fault = gpu.score_in_place(ants, device_scores)) {
    throw_bad_weight(*fault, ants.hidden, "NaN or out of range", ants.type == WeightType::int16);
  }
}

std::shared_ptr<std::int32_t> Evaluator::score_on_device(const DeviceAnts& ants) {
  const std::size_t bytes = std::max<std::size_t>(ants.count, 1) * sizeof(std::int32_t);
  auto scores = std::static_pointer_cast<std::int32_t>(gpu_of(*scorer_).device().allocate(bytes, cuda::Place::device));
  score_on_device(ants, scores.get());
  return scores;
}

}  // namespace evopulse::ant
