// The bounded sets of signals on which programs evolve.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <evopulse/np/model.hpp>
#include <evopulse/random.hpp>

namespace evopulse::np::boosted {

struct Labelled {
  Signals signals;
  std::vector<std::uint32_t> labels;

  std::size_t size() const { return labels.size(); }
};

// The training signals. They are prepared only as they are needed, so that a large set is never held twice.
class Corpus {
 public:
  // `data` outlives it.
  Corpus(const Backend& backend, const Dataset& data);

  std::size_t size() const { return data_.size(); }
  std::size_t classes() const { return data_.classes.size(); }
  std::vector<std::size_t> class_sizes() const { return class_counts(data_); }
  std::size_t channels() const { return data_.channels; }
  std::size_t mean_length() const { return data_.samples.size() / data_.channels / data_.size(); }
  const Preparation& preparation() const { return preparation_; }

  Labelled range(std::size_t begin, std::size_t end) const;

  // Up to `count` signals, shuffled, with the classes taking turns while they last. So any first few are a fair sample.
  Labelled balanced_sample(std::size_t count, RandomKey key) const;

 private:
  Backend backend_;
  const Dataset& data_;
  Preparation preparation_;
};

std::size_t mean_length(const Signals& signals);

// Pads `sample` to `count` with warped copies of its signals, each with something of two others mixed in, so that they
// also show what lies around and between the classes. A copy keeps its original's label.
void add_copies(Labelled& sample, std::size_t count, RandomKey key);

}  // namespace evopulse::np::boosted
