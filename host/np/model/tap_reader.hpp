#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>

namespace evopulse::np {

// What the nodes' channels index, also where the model derives none.
std::vector<Channel> channels_of(const Model& model);

// Runs a valid model's programs, a group at a time, so that only a few channels are ever held.
class TapReader {
 public:
  // For each of some taps: its index, and its value on each signal.
  using Consumer = std::function<void(std::span<const std::size_t> taps, std::span<const std::int32_t* const> values)>;

  TapReader(const Backend& backend, const Model& model, std::span<const Tap> taps);

  // How many signals, from `first` on, to give `read` at once.
  std::size_t batch_size(std::size_t first, std::size_t signals,
                         const std::function<std::size_t(std::size_t)>& length_of) const;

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

  Backend backend_;
  Evaluator evaluator_;
  int pulses_;
  std::vector<Group> groups_;
  std::size_t most_channels_;
  std::size_t most_results_;
};

// Copies the signals with these indices.
Signals chosen_signals(const Signals& signals, std::span<const std::size_t> indices);

}  // namespace evopulse::np
