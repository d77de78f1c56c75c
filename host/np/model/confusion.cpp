#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include <evopulse/error.hpp>
#include <evopulse/np/model.hpp>

namespace evopulse::np {
namespace {

constexpr std::size_t kWidestTable = 120;
constexpr std::size_t kMistakesListed = 10;

std::uint64_t signals_of(const Confusion& confusion, std::size_t truth) {
  const auto row = std::span(confusion.counts).subspan(truth * confusion.known, confusion.known);
  return std::reduce(row.begin(), row.end());
}

std::uint64_t correct_of(const Confusion& confusion, std::size_t truth) {
  return truth < confusion.known ? confusion.counts[(truth * confusion.known) + truth] : 0;
}

std::string matrix_lines(const Confusion& confusion) {
  constexpr std::string_view kCorner = "true \\ predicted";
  const auto count = [&](std::size_t truth, std::size_t label) {
    return confusion.counts[(truth * confusion.known) + label];
  };
  std::size_t first_width = kCorner.size();
  std::vector<std::size_t> widths(confusion.known);
  for (std::size_t truth = 0; truth < confusion.classes.size(); ++truth) {
    first_width = std::max(first_width, confusion.classes[truth].size());
    for (std::size_t label = 0; label < confusion.known; ++label) {
      widths[label] =
          std::max({widths[label], confusion.classes[label].size(), fmt::formatted_size("{}", count(truth, label))});
    }
  }
  std::string text = fmt::format("{:<{}}", kCorner, first_width);
  for (std::size_t label = 0; label < confusion.known; ++label) {
    text += fmt::format("  {:>{}}", confusion.classes[label], widths[label]);
  }
  for (std::size_t truth = 0; truth < confusion.classes.size(); ++truth) {
    text += fmt::format("\n{:<{}}", confusion.classes[truth], first_width);
    for (std::size_t label = 0; label < confusion.known; ++label)
      text += fmt::format("  {:>{}}", count(truth, label), widths[label]);
  }
  return text + '\n';
}

std::string commonest_mistakes(const Confusion& confusion) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < confusion.counts.size(); ++cell) {
    if (confusion.counts[cell] > 0 && cell / confusion.known != cell % confusion.known) cells.push_back(cell);
  }
  if (cells.empty()) return "confusion matrix: no mistakes\n";
  std::ranges::sort(cells, {}, [&](std::size_t cell) { return std::pair(~confusion.counts[cell], cell); });
  cells.resize(std::min(cells.size(), kMistakesListed));
  std::string text = "commonest mistakes (the whole confusion matrix is in --json):\n";
  for (const std::size_t cell : cells) {
    const std::size_t truth = cell / confusion.known;
    text +=
        fmt::format("  {} taken for {}: {} of {}\n", confusion.classes[truth],
                    confusion.classes[cell % confusion.known], confusion.counts[cell], signals_of(confusion, truth));
  }
  return text;
}

}  // namespace

Confusion::Confusion(std::vector<std::string> model_classes)
    : classes(std::move(model_classes)), known(classes.size()), counts(known * known) {}

void Confusion::add(const Dataset& data, std::span<const std::uint32_t> predicted) {
  if (data.labels.size() != predicted.size()) throw InputError("a confusion matrix needs a label for each prediction");
  std::vector<std::optional<std::size_t>> rows(data.classes.size());
  for (std::size_t signal = 0; signal < predicted.size(); ++signal) {
    if (predicted[signal] >= known) throw InputError("a predicted label is not one of the model's classes");
    std::optional<std::size_t>& row = rows.at(data.labels[signal]);
    const std::string& label = data.classes[data.labels[signal]];
    if (!row) row = find_class(classes, label).value_or(classes.size());
    if (*row == classes.size()) {
      classes.push_back(label);
      counts.resize(classes.size() * known);
    }
    ++counts[(*row * known) + predicted[signal]];
  }
}

std::uint64_t Confusion::signals() const { return std::reduce(counts.begin(), counts.end()); }

std::uint64_t Confusion::unseen() const {
  const auto rows = std::span(counts).subspan(known * known);
  return std::reduce(rows.begin(), rows.end());
}

double Confusion::accuracy() const {
  std::uint64_t correct = 0;
  for (std::size_t truth = 0; truth < known; ++truth) correct += correct_of(*this, truth);
  return correct == 0 ? 0 : static_cast<double>(correct) / static_cast<double>(signals());
}

double Confusion::balanced_accuracy() const {
  double total = 0;
  int present = 0;
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    if (const std::uint64_t size = signals_of(*this, truth); size > 0) {
      total += static_cast<double>(correct_of(*this, truth)) / static_cast<double>(size);
      ++present;
    }
  }
  return present == 0 ? 0 : total / present;
}

std::string confusion_table(const Confusion& confusion) {
  std::string matrix = matrix_lines(confusion);
  return matrix.find('\n') <= kWidestTable ? matrix : commonest_mistakes(confusion);
}

std::string unseen_classes_note(const Confusion& confusion) {
  const auto unseen = std::span(confusion.classes).subspan(confusion.known);
  if (unseen.empty()) return {};
  return fmt::format("training never saw {} {}{}: {} of {} signals count as wrong",
                     unseen.size() == 1 ? "the class" : "the classes",
                     fmt::join(unseen.first(std::min(unseen.size(), kMistakesListed)), ", "),
                     unseen.size() > kMistakesListed ? ", ..." : "", confusion.unseen(), confusion.signals());
}

}  // namespace evopulse::np
