#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <iterator>
#include <utility>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/read_flags.hpp"
#include "host/io/csv.hpp"
#include "host/io/json.hpp"
#include "host/run/folder.hpp"
#include "host/run/stopwatch.hpp"
#include "kernels/np/tiles.hpp"

namespace evopulse::cli {
namespace {

struct PredictArguments {
  std::string model;
  std::string signals;
  bool scores = false;
  bool probabilities = false;
  BackendFlags backend;
  OutputFlags output;
  ReadFlags reading;
};

// Starting CUDA takes a good part of a second, so `auto` leaves it alone unless the cores would take longer.
BackendOptions backend_for_job(const PredictArguments& arguments, const np::Model& model) {
  constexpr double kBytesPerSample = 8;
  constexpr double kNodeSamplesPerThread = 4e10;
  BackendOptions options = arguments.backend.options();
  if (options.kind != BackendKind::automatic || arguments.backend.device) return options;
  std::error_code unknown;
  const double samples = static_cast<double>(std::filesystem::file_size(arguments.signals, unknown)) / kBytesPerSample;
  const BackendOptions cores{.kind = BackendKind::cpu, .threads = options.threads};
  const double work = samples * static_cast<double>(np::count_live_nodes(model));
  return unknown || work < kNodeSamplesPerThread * Backend(cores).threads() ? cores : options;
}

// Small enough to be scored while it is still in the cache, but whole tiles of signals for each thread.
std::size_t chunk_samples(const Backend& backend, const Schema& schema) {
  constexpr std::size_t kPerThread = std::size_t{1} << 17U;
  constexpr std::size_t kMost = std::size_t{1} << 24U;
  if (backend.kind() == BackendKind::cuda) return kMost;
  const std::size_t tile = np::kLanes * schema.channels * std::max<std::size_t>(schema.longest, 1);
  return std::min(round_up(kPerThread, tile) * backend.threads(), kMost);
}

// Prints labels and CSV a chunk at a time. JSON waits for the end, so that it is one whole object or nothing.
class PredictionPrinter {
 public:
  PredictionPrinter(const PredictArguments& arguments, const std::vector<std::string>& classes)
      : arguments_(arguments), classes_(classes) {
    for (const std::string& label : classes)
      spellings_.push_back(arguments.output.json ? json_text(label) + ',' : label + '\n');
  }

  void add(const np::Predictions& predictions) {
    const bool with_numbers = arguments_.scores || arguments_.probabilities;
    const std::vector<double> numbers = arguments_.probabilities ? np::probabilities(predictions) : predictions.scores;
    if (with_numbers && !arguments_.output.json) return print_csv(predictions.labels, numbers);
    for (std::size_t signal = 0; signal < predictions.labels.size(); ++signal) {
      labels_ += spellings_[predictions.labels[signal]];
      if (with_numbers) fmt::format_to(std::back_inserter(numbers_), "[{}],", fmt::join(row_of(numbers, signal), ","));
    }
    if (!arguments_.output.json) print(std::exchange(labels_, {}));
  }

  void finish_json(const Json& summary) const {
    const auto inside = [](std::string_view text) { return text.substr(0, text.size() - 1); };
    fmt::print("{},\"labels\":[{}]", inside(json_text(summary)), inside(labels_));
    if (!numbers_.empty()) fmt::print(",\"{}\":[{}]", arguments_.scores ? "scores" : "probabilities", inside(numbers_));
    fmt::print("}}\n");
  }

 private:
  std::span<const double> row_of(std::span<const double> numbers, std::size_t signal) const {
    return numbers.subspan(signal * classes_.size(), classes_.size());
  }

  static void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
      throw StorageError("cannot write to standard output");
    }
  }

  void print_csv(std::span<const std::uint32_t> labels, std::span<const double> numbers) {
    std::string text;
    CsvWriter csv([&](std::string_view row) { text += row; });
    if (!std::exchange(header_printed_, true)) {
      csv.cell(std::string("label"));
      for (const std::string& label : classes_) csv.cell(label);
      csv.end_row();
    }
    for (std::size_t signal = 0; signal < labels.size(); ++signal) {
      csv.cell(classes_[labels[signal]]);
      for (const double number : row_of(numbers, signal)) csv.number(number);
      csv.end_row();
    }
    print(text);
  }

  const PredictArguments& arguments_;
  const std::vector<std::string>& classes_;
  std::vector<std::string> spellings_;
  std::string labels_;
  std::string numbers_;
  bool header_printed_ = false;
};

void add_accuracy(const np::Confusion& confusion, Json& summary) {
  summary["accuracy"] = confusion.accuracy();
  summary["balanced_accuracy"] = confusion.balanced_accuracy();
  summary["unseen"] = confusion.unseen();
  for (std::size_t truth = 0; truth < confusion.classes.size(); ++truth) {
    const auto row = std::span(confusion.counts).subspan(truth * confusion.known, confusion.known);
    summary["confusion"][confusion.classes[truth]] = Json::array_t(row.begin(), row.end());
  }
}

void say_accuracy(const OutputFlags& output, const np::Confusion& confusion) {
  output.say(fmt::format("accuracy {:.2f}%, balanced accuracy {:.2f}%", 100 * confusion.accuracy(),
                         100 * confusion.balanced_accuracy()));
  if (confusion.unseen() > 0) output.say(np::unseen_classes_note(confusion));
}

void predict_file(const PredictArguments& arguments) {
  if (arguments.scores && arguments.probabilities) throw InputError("give --scores or --probabilities, not both");
  ReadOptions reading = arguments.reading.options();
  const np::Model model = np::load_model(best_file(arguments.model, "model.json"));
  reading.expected = model.schema;
  const Backend backend(backend_for_job(arguments, model));
  np::Predictor predictor(backend, model);
  np::Confusion confusion(model.classes());
  PredictionPrinter printer(arguments, model.classes());
  FileLayout layout;
  std::size_t signals = 0;
  double seconds = 0;
  const auto predict_chunk = [&](Dataset&& chunk) {
    const Stopwatch stopwatch;
    const np::Predictions predictions = predictor.predict(chunk);
    seconds += stopwatch.seconds();
    signals += chunk.size();
    if (chunk.labelled()) confusion.add(chunk, predictions.labels);
    printer.add(predictions);
    layout = std::move(chunk.layout);
  };
  // One chunk is labelled while the next is read.
  std::future<void> labelling;
  const auto hand_over = [&](Dataset&& chunk) {
    if (backend.threads() == 1) return predict_chunk(std::move(chunk));
    if (labelling.valid()) labelling.get();
    labelling = std::async(std::launch::async, predict_chunk, std::move(chunk));
  };
  stream_dataset(arguments.signals, reading, hand_over, chunk_samples(backend, model.schema));
  if (labelling.valid()) labelling.get();

  say_notes(arguments.output, arguments.signals, layout);
  arguments.output.say(fmt::format("labelled {} signal{} on {} ({})", signals, signals == 1 ? "" : "s", backend.name(),
                                   backend.hardware()));
  Json summary{{"backend", backend.name()}, {"seconds", seconds}, {"signals", signals}, {"classes", model.classes()}};
  if (confusion.signals() > 0) {
    say_accuracy(arguments.output, confusion);
    add_accuracy(confusion, summary);
  }
  if (arguments.output.json) printer.finish_json(summary);
}

}  // namespace

void add_np_predict(Command parent) {
  Command command = parent.add("predict", "Label signals with a trained model, one label a line",
                               "  evopulse np predict run/model.json GunPoint_TEST.tsv\n"
                               "  evopulse np predict run/model.json new.csv --probabilities > probabilities.csv");
  auto& arguments = command.state<PredictArguments>();
  command.required("MODEL", arguments.model, "A model.json from np train, or its folder");
  command.required("SIGNALS", arguments.signals, "A table (UCR or CSV), .ts, .arff or .npy file; labels are optional");
  arguments.backend.add_to(command);
  arguments.output.add_to(command);
  command.flag("--scores", arguments.scores, "Print CSV: the label, and a score for each class");
  command.flag("--probabilities", arguments.probabilities, "The same, with the softmax of the scores");
  arguments.reading.add_to(command);
  command.runs([&arguments] { predict_file(arguments); });
}

}  // namespace evopulse::cli
