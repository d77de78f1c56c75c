#include <fmt/format.h>

#include <numeric>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "host/np/model/tap_reader.hpp"

namespace evopulse::np {

struct Predictor::State {
  Backend backend;
  Preparation preparation;
  std::size_t length;
  Readout readout;
  TapReader reader;

  // `batch_of(first, count)` gives those signals, prepared.
  Predictions predict(std::size_t signals, std::size_t channels,
                      const std::function<std::size_t(std::size_t)>& length_of,
                      const std::function<Signals(std::size_t, std::size_t)>& batch_of) {
    if (channels != preparation.size()) {
      throw InputError(
          fmt::format("the signals have {} channels, and the model takes {}", channels, preparation.size()));
    }
    for (std::size_t signal = 0; length != 0 && signal < signals; ++signal) {
      if (length_of(signal) == length) continue;
      throw InputError(
          fmt::format("signal {} has {} samples, and the model takes {}", signal + 1, length_of(signal), length));
    }
    Predictions predictions{.classes = readout.biases.size()};
    predictions.labels.reserve(signals);
    predictions.scores.reserve(signals * predictions.classes);
    for (std::size_t first = 0; first < signals; first = predictions.labels.size()) {
      add_batch(batch_of(first, reader.batch_size(first, signals, length_of)), predictions);
    }
    return predictions;
  }

  void add_batch(const Signals& batch, Predictions& predictions) {
    const std::vector<std::int64_t> sums = reader.weigh(batch, readout);
    for (std::size_t signal = 0; signal < batch.size(); ++signal) {
      const auto sum_of = [&](std::size_t label) { return sums[(label * batch.size()) + signal]; };
      std::uint32_t best = 0;
      for (std::uint32_t label = 0; label < predictions.classes; ++label) {
        if (sum_of(label) > sum_of(best)) best = label;
        predictions.scores.push_back(static_cast<double>(sum_of(label)) * readout.unit);
      }
      predictions.labels.push_back(best);
    }
  }
};

Predictor::Predictor(const Backend& backend, const Model& model) {
  Model live = pruned(model);
  TapReader reader(backend, live, live.readout.taps);
  state_ = std::make_unique<State>(
      State{backend, std::move(live.preparation), live.schema.length, std::move(live.readout), std::move(reader)});
}

Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

Predictions Predictor::predict(const Dataset& data) {
  return state_->predict(
      data.size(), data.channels, [&](std::size_t signal) { return data.lengths[signal]; },
      [&](std::size_t first, std::size_t count) {
        return prepare(state_->backend, state_->preparation, data, first, count);
      });
}

Predictions Predictor::predict(const Signals& signals) {
  validate(signals);
  return state_->predict(
      signals.size(), signals.channels, [&](std::size_t signal) { return signals.length(signal); },
      [&](std::size_t first, std::size_t count) {
        std::vector<std::size_t> indices(count);
        std::iota(indices.begin(), indices.end(), first);
        return chosen_signals(signals, indices);
      });
}

}  // namespace evopulse::np
