#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>

#include "kernels/spares.hpp"

namespace evopulse::np {

// What the nodes' channels index, also where the model derives none.
std::vector<Channel> channels_of(const Model& model);

// Runs a valid model's programs, a group at a time, so that only a few channels are ever held. On the CPU a thread has
// a group to itself and takes the signals in pieces, so the channels stay in the cache of the core that derived them.
class TapReader {
 public:
  // Some taps on some consecutive signals.
  struct Block {
    std::size_t group;
    std::span<const std::size_t> taps;
    std::size_t first_signal;
    std::size_t signals;
    std::span<const std::int32_t* const> values;  // [tap][signal]
  };
  // It is called from several threads at once.
  using Consumer = std::function<void(const Block&)>;
  using LengthOf = std::function<std::size_t(std::size_t signal)>;

  TapReader(const Backend& backend, const Model& model, std::span<const Tap> taps);

  // How many signals, from `first` on, to give `read` at once.
  std::size_t batch_size(std::size_t first, std::size_t signals, const LengthOf& length_of) const;

  void read(const Signals& signals, const Consumer& consume);

  // The integer scores, [class][signal], of the read-out whose taps these are.
  std::vector<std::int64_t> weigh(const Signals& signals, const Readout& readout);

 private:
  struct Group {
    std::vector<Program> programs;
    std::vector<Channel> channels;
    std::vector<Tap> taps;             // within the group
    std::vector<std::size_t> indices;  // of those taps among all
    std::size_t nodes = 0;
    Wanted wanted;
  };

  struct Piece {
    std::size_t first;
    Signals signals;
  };

  std::size_t signals_within(std::size_t bytes, std::size_t least_tiles, std::size_t first, std::size_t signals,
                             const LengthOf& length_of) const;
  void read_group(std::size_t index, std::span<const Piece> pieces, Evaluator& evaluator,
                  const Consumer& consume) const;
  bool is_on_gpu() const { return backend_.kind() == BackendKind::cuda; }

  Backend backend_;
  Spares<Evaluator> evaluators_;
  int pulses_;
  std::vector<Group> groups_;
  std::size_t most_channels_;
  std::size_t most_results_;
};

// Signals `begin` to `end`, in their order.
Signals slice(const Signals& signals, std::size_t begin, std::size_t end);

// Copies the signals with these indices.
Signals chosen_signals(const Signals& signals, std::span<const std::size_t> indices);

}  // namespace evopulse::np
