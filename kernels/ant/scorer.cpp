#include "kernels/ant/scorer.hpp"

#include "kernels/ant/gpu/gpu_scorer.hpp"

namespace evopulse::ant {

std::unique_ptr<Scorer> make_scorer(std::span<const Trail> trails, const Backend& backend) {
  if (backend.kind() == BackendKind::cuda) return std::make_unique<GpuScorer>(trails, open_device(backend), backend);
  return backend.kind() == BackendKind::cpu ? make_simd_scorer(trails, backend)
                                            : make_reference_scorer(trails, backend);
}

int most_score(std::span<const Trail> trails) {
  int most = 0;
  for (const Trail& trail : trails) most += std::min(trail.food_count(), trail.steps);
  return most;
}

}  // namespace evopulse::ant
