// The two ways to grow an orchestra, a section a round.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "host/np/boosted/blueprint.hpp"
#include "host/np/boosted/sample.hpp"
#include "host/np/boosted/section.hpp"

namespace evopulse::np::boosted {

// How the read-out stands on the signals that the rounds use.
struct Standing {
  double accuracy = 0;
  double unexplained = 0;  // the share of the targets' variance that the next round is set to explain
};

// Its state follows from the sections that it was given, so adding them again restores it.
class Builder {
 public:
  virtual ~Builder() = default;

  // Evolves the next section against the residuals.
  virtual Section propose() = 0;
  // Refits the read-out with one more section.
  virtual Standing add(Section section) = 0;

  virtual const std::vector<Section>& sections() const = 0;
  // The read-out that the last round fitted.
  virtual Weights round_weights() const = 0;
  // The best read-out for the sections so far, in log-odds. It may take a pass over all the training signals.
  virtual Weights final_weights() const { return round_weights(); }
};

// For large orchestras: the winner of every pool joins, and the targets are the labels. `training` outlives it.
std::unique_ptr<Builder> make_booster(const Backend& backend, const Corpus& training, Blueprint blueprint);

// The signals on which a small orchestra of so many taps imitates a large one.
Labelled lessons_for(const Corpus& training, std::size_t taps, RandomKey key);

// For small orchestras: only the most useful nodes of the pools join, and the targets are a teacher's scores,
// [lesson][class].
std::unique_ptr<Builder> make_distiller(const Backend& backend, Labelled lessons, Matrix scores, Blueprint blueprint);

// The share of rows in which `targets` less `residuals` is highest in the label's column.
double accuracy_of(const Matrix& targets, const Matrix& residuals, std::span<const std::uint32_t> labels);

}  // namespace evopulse::np::boosted
