// A trained classifier: what it holds, how it predicts, and how it is stored and exported. See docs/deploy.md.
//
//   raw samples -> preparation -> derived channels -> programs -> taps -> a score for each class
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/backend.hpp>
#include <evopulse/dataset.hpp>
#include <evopulse/np/program.hpp>
#include <evopulse/np/signals.hpp>

namespace evopulse::np {

// A raw sample x reads as 128 + (x - centre) * gain. The default leaves values in [0, 256] as they are.
struct Scaling {
  float centre = 128;
  float gain = 1;

  friend bool operator==(const Scaling&, const Scaling&) = default;
};

// One scaling for each channel of the raw signals.
using Preparation = std::vector<Scaling>;

// Gives each channel a mean of 128 and a deviation of 32 over `training`.
Preparation fit_preparation(const Backend& backend, const Dataset& training);

// Scales the samples, and fills gaps linearly, of all signals or of `count` from `first` on. Throws InputError for
// signals that programs cannot read.
Signals prepare(const Backend& backend, const Preparation& preparation, const Dataset& data, std::size_t first = 0,
                std::size_t count = SIZE_MAX);

inline constexpr std::int32_t kResponse = -1;
inline constexpr std::size_t kMaxReadoutTaps = std::size_t{1} << 17U;
inline constexpr int kMaxTapShift = 14;

// A number that the read-out weighs, in 256ths: a node's mean over the pulses, or a program's response.
struct Tap {
  std::uint32_t program = 0;
  std::int32_t node = kResponse;

  friend bool operator==(const Tap&, const Tap&) = default;
};

// score[c] = unit * (biases[c] + sum over taps t of weights[t][c] * 2^shifts[t] * value[t]). The sum is in integers,
// so it is the same in any order and on any machine. The highest score wins, and a tie goes to the lower class.
struct Readout {
  std::vector<Tap> taps;
  std::vector<std::uint8_t> shifts;   // [tap], up to kMaxTapShift
  std::vector<std::int16_t> weights;  // [tap][class]
  std::vector<std::int64_t> biases;   // [class]
  double unit = 1;

  friend bool operator==(const Readout&, const Readout&) = default;
};

// The nearest read-out to score[c] = biases[c] + sum of weights[t][c] * (value[t] - means[t]); no means count as 0.
// Scale these so that scores are log-odds, as probabilities are their softmax. Taps that weigh nothing are left out.
Readout make_readout(std::span<const Tap> taps, std::span<const double> weights, std::span<const double> biases,
                     std::span<const double> means = {});

inline constexpr std::int32_t kAllClasses = -1;

// What pictures say of a program. It has no effect on predictions.
struct ProgramNotes {
  std::int32_t own_class = kAllClasses;  // the class that it was evolved to tell from the rest
  std::vector<float> credit;             // each node's explicit credit on training signals, 0 to 1; may be empty

  friend bool operator==(const ProgramNotes&, const ProgramNotes&) = default;
};

struct Model {
  std::string recipe;
  Schema schema;  // the labels, spelled as in the training file, and the shape that signals must have
  Preparation preparation;
  std::vector<Channel> channels;  // what nodes' channels index; with none, they index the signals' own
  std::vector<Program> programs;
  std::vector<ProgramNotes> notes;  // one for each program, or none
  int pulses = 20;
  Readout readout;

  [[nodiscard]] const std::vector<std::string>& classes() const { return schema.classes; }
};

// Throws InputError, naming the cause, unless the parts of the model fit together.
void validate(const Model& model);

// For each program, the nodes that can affect a tap.
std::vector<std::bitset<kMaxNodes>> live_nodes(const Model& model);
std::size_t count_live_nodes(const Model& model);

// The same scores from only the live nodes, and the programs and channels that hold or serve them.
Model pruned(Model model);

// Fills in the notes' credit from a bounded sample of the prepared training signals: a node's class-balanced
// correlation with its program's class, or with the class that it tells best.
void measure_credit(const Backend& backend, Model& model, const Signals& signals,
                    std::span<const std::uint32_t> labels);

struct Predictions {
  std::size_t classes = 0;
  std::vector<std::uint32_t> labels;  // [signal], an index into the model's classes
  std::vector<double> scores;         // [signal][class]
};

// The softmax of each signal's scores, [signal][class].
std::vector<double> probabilities(const Predictions& predictions);

// Predicts batch after batch, in bounded memory, with the same result on every backend. It takes one call at a time,
// and does not refer to the model after it is made.
class Predictor {
 public:
  Predictor(const Backend& backend, const Model& model);
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;
  ~Predictor();

  // Throws InputError unless the signals have the schema's channels and, if it has one, its length.
  Predictions predict(const Dataset& data);
  // For signals that went through `prepare` already.
  Predictions predict(const Signals& signals);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Predictions predict(const Backend& backend, const Model& model, const Dataset& data) {
  return Predictor(backend, model).predict(data);
}

// How often each true class was given each label.
struct Confusion {
  std::vector<std::string> classes;   // the model's, then any that training never saw
  std::size_t known = 0;              // how many are the model's
  std::vector<std::uint64_t> counts;  // [true class][predicted class], classes.size() by known

  explicit Confusion(std::vector<std::string> model_classes = {});

  // Counts labelled signals. Their classes are matched to the model's by `same_label`, in any order.
  void add(const Dataset& data, std::span<const std::uint32_t> predicted);

  [[nodiscard]] std::uint64_t signals() const;
  // Signals of classes that training never saw. They count as wrong.
  [[nodiscard]] std::uint64_t unseen() const;
  [[nodiscard]] double accuracy() const;
  // The mean accuracy of the classes that have signals.
  [[nodiscard]] double balanced_accuracy() const;
};

// The matrix as lines for a terminal; with many classes, only the commonest mistakes.
std::string confusion_table(const Confusion& confusion);
// A sentence about classes that training never saw; empty if there are none.
std::string unseen_classes_note(const Confusion& confusion);

// The text of a model.json, and back to an equal model. A damaged or newer one throws InputError, naming `source`.
std::string model_to_text(const Model& model);
Model model_from_text(std::string_view text, std::string_view source = "the model");
void save_model(const std::filesystem::path& path, const Model& model);
Model load_model(const std::filesystem::path& path);  // the file, or the run folder that holds it

struct ExportOptions {
  std::string prefix = "model";  // of every name in the file
  std::size_t max_length = 0;    // where lengths differ, it sizes the scratch; 0: twice the longest training signal
};

// One C99 file that gives the model's labels and scores, with no dependency and no heap.
std::string export_c(const Model& model, const ExportOptions& options = {});

}  // namespace evopulse::np
