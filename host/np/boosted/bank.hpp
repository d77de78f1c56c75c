// The channels on offer in one round, and the nodes that are drawn over them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/np/program.hpp>
#include <evopulse/np/signals.hpp>
#include <evopulse/random.hpp>

namespace evopulse::np::boosted {

// Random dilated convolutions of a source or its difference, and a few of those unconvolved, scaled to `signals`. Some
// take one of the `proven` sources, so that a few good ones are not drowned by many that hold only noise.
std::vector<Channel> draw_channels(const Backend& backend, const Signals& signals, std::size_t count,
                                   std::span<const std::uint16_t> proven, Random& random);

// The channels that one pool draws from: `count` of them from `first` on, wrapping round.
struct Shelf {
  std::size_t first = 0;
  std::size_t count = 1;
};

class Bank {
 public:
  // The signals outlive it.
  Bank(std::vector<Channel> channels, const Signals& signals, std::span<const Function> functions, Random& random);

  const std::vector<Channel>& channels() const { return channels_; }

  // Any of the functions, as Breeding::draw_node asks.
  Node draw_node(Shelf shelf, Random& random) const;
  // A function that reads the signal, with no arcs.
  Node draw_reader(Shelf shelf, Random& random) const;

 private:
  void draw_range(Node& node, Random& random) const;
  void draw_threshold(Node& node, Random& random) const;

  std::vector<Channel> channels_;
  std::vector<std::span<const Sample>> examples_;  // [channel][example]: its source in a few signals
  std::vector<Function> readers_;                  // each as often as it is to be drawn
  std::vector<Function> others_;
  double length_;
};

// Whether two nodes are within two jitters of each other, and so say much the same.
bool are_alike(const Node& a, const Node& b);

// Moves the bounds and thresholds of a few nodes a little.
void jitter(Program& program, Random& random);

}  // namespace evopulse::np::boosted
