#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <evopulse/np/train.hpp>
#include <evopulse/report.hpp>

#include "host/np/train/champion.hpp"
#include "host/report/np/graphs.hpp"
#include "host/report/study_sections.hpp"
#include "host/report/text.hpp"

namespace evopulse::report {
namespace {

// Nodes and arcs, for all programs together. Each takes about half a kilobyte.
constexpr std::size_t kMostGraphParts = 2500;
constexpr std::size_t kMostPartsOfLargeModel = 800;
constexpr std::size_t kPartsInFrame = 3;

std::size_t parts_of(const ProgramView& view) { return view.program->nodes.size() + count_arcs(*view.program); }

// All of a small model, and the first of a large one.
std::span<const ProgramView> programs_to_draw(std::span<const ProgramView> ranked) {
  std::size_t parts = 0;
  std::size_t first = 1;
  for (std::size_t place = 0; place < ranked.size(); ++place) {
    parts += parts_of(ranked[place]) + kPartsInFrame;
    if (parts <= kMostPartsOfLargeModel) first = place + 1;
  }
  return parts <= kMostGraphParts ? ranked : ranked.first(first);
}

Section programs_section(std::span<const ProgramView> drawn, std::size_t all, std::string note) {
  Programs block;
  for (const ProgramView& view : drawn) {
    const std::string size =
        counted(view.program->nodes.size(), "node") + ", " + counted(count_arcs(*view.program), "arc");
    block.programs.push_back({view.title, size, svg_from_dot(dot_of({&view, 1}, false))});
  }
  note +=
      "Square nodes read the signal, and an orange edge marks those that decide the result. An operand is a stored "
      "number, or the node with that #.";
  if (!drawn.empty() && !drawn[0].credit.empty()) {
    for (const double credit : {0.0, 0.5, 1.0}) block.scale.push_back(credit_colour(credit));
    note += " Credit is how well a node alone tells its class from the rest.";
  }
  if (drawn.size() < all) {
    note += fmt::format(" These are the {} of {} with the most credit; np export --to dot has all.", drawn.size(),
                        counted(all, "program"));
  }
  return {all == 1 ? "The program" : "Programs", std::move(note), std::move(block)};
}

ConfusionMatrix matrix_of(std::string name, const np::Confusion& confusion) {
  ConfusionMatrix matrix{std::move(name)};
  auto row = confusion.counts.begin();
  for (const std::string& label : confusion.classes) {
    matrix.classes.push_back(shown(label));
    matrix.counts.emplace_back(row, row + static_cast<std::ptrdiff_t>(confusion.known));
    row += static_cast<std::ptrdiff_t>(confusion.known);
  }
  return matrix;
}

Section confusions_section(const Run& run, std::string note) {
  const auto [training, test] = np::confusions_of(run);
  Confusions block;
  if (test) block.matrices.push_back(matrix_of("Test signals", *test));
  block.matrices.push_back(matrix_of("Training signals", training));
  return {"Confusion", std::move(note) + "Colour is the share of the true class.", std::move(block)};
}

std::vector<Section> model_sections(const Study& study, const Run& run, const Dataset* training) {
  const np::Model model = np::model_from_text(run.best);
  const std::vector<ProgramView> ranked = ranked_programs(model);
  const std::span<const ProgramView> drawn = programs_to_draw(ranked);
  std::vector<Section> sections;
  sections.push_back(confusions_section(run, which_run(study, run, "train_accuracy")));
  if (training != nullptr && training->labelled()) sections.push_back(examples_section(model, drawn, *training));
  sections.push_back(programs_section(drawn, ranked.size(), ""));
  return sections;
}

}  // namespace

std::string np_page(const Study& study, const Dataset* training) {
  std::vector<Section> own;
  if (study.best_file == "programs.json") {
    if (const Run* best = best_run(study, "best_fitness")) {
      const np::Program program = np::best_program(*best);
      own.push_back(programs_section(std::array{ProgramView{.program = &program, .title = "the fittest program"}}, 1,
                                     which_run(study, *best, "best_fitness")));
    }
  } else if (const Run* best = best_run(study, "train_accuracy")) {
    own = model_sections(study, *best, training);
  }
  std::string title = "Neural Programming";
  if (training != nullptr)
    title += fmt::format(" on {} of {} classes", counted(training->size(), "signal"), training->classes.size());
  return study_page(std::move(title), study, std::move(own));
}

}  // namespace evopulse::report
