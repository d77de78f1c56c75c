#include <mutex>
#include <numeric>

#include <evopulse/np/model.hpp>
#include <evopulse/np/train.hpp>
#include <evopulse/report.hpp>

#include "host/python/slices.hpp"
#include "host/python/studies.hpp"
#include "host/run/folder.hpp"

namespace evopulse::python {
namespace {

std::uint64_t draw_seed(Random& random) {
  const std::uint64_t high = random.bits();
  return high << 32U | random.bits();
}

// Copies, since Python may keep them.
nb::tuple copy_of(const np::Parent& parent) {
  auto own = new_array<float>({parent.credit.size()});
  auto passed = new_array<float>({parent.credit.size()});
  std::ranges::transform(parent.credit, own.data(), &np::Credit::own);
  std::ranges::transform(parent.credit, passed.data(), &np::Credit::passed);
  return nb::make_tuple(np::Program(parent.program), own, passed);
}

std::vector<np::Settings> np_points(const Request& request) {
  std::vector<np::Settings> points = grid(np::Settings{}, request.axes);
  sweep_operator(points, &np::Settings::selection, request.selections,
                 [](nb::handle select, auto fitness, auto parents, Random& random) {
                   take_parents(select(copy_to_array(fitness), parents.size(), draw_seed(random)), parents);
                 });
  sweep_operator(points, &np::Settings::crossover, request.crossovers,
                 [](nb::handle cross, const np::Parent& first, const np::Parent& second, Random& random) {
                   return nb::cast<np::Program>(cross(copy_of(first), copy_of(second), draw_seed(random)));
                 });
  sweep_operator(points, &np::Settings::mutation, request.mutations,
                 [](nb::handle mutate, const np::Parent& parent, Random& random) {
                   return nb::cast<np::Program>(mutate(copy_of(parent), draw_seed(random)));
                 });
  return points;
}

Study train(const np::Problem& problem, const Request& request) {
  const std::vector<np::Settings> points = np_points(request);
  return run_request(request, [&](const Control& control) { return np::train(problem, points, control); });
}

// `fitness` gets the responses and, if `with_programs`, the programs. The package has checked its result's size.
Study evolve_programs(const Dataset& data, const std::string& name, nb::handle fitness, bool with_programs,
                      const std::vector<double>& targets, const Request& request) {
  const auto apply = [=](const np::Responses& responses, std::span<double> scores) {
    with_gil([&] {
      const auto programs = responses.programs.first(with_programs ? responses.programs.size() : 0);
      const nb::object result = fitness(copy_to_array(responses.values, {scores.size(), responses.signals}),
                                        std::vector(programs.begin(), programs.end()));
      std::ranges::copy(items_of(nb::cast<Input<double, 1>>(result)).first(scores.size()), scores.begin());
    });
  };
  const std::vector<np::Settings> points = np_points(request);
  return run_request(request, [&](const Control& control) {
    const Backend backend(control.backend);
    const np::Task task{np::prepare(backend, np::Preparation(data.channels), data), {name, apply}, targets};
    return np::evolve(task, points, control);
  });
}

// A predictor that threads may share: they take turns.
class SharedPredictor {
 public:
  SharedPredictor(const Backend& backend, const np::Model& model)
      : predictor_(backend, model), classes_(model.classes().size()), threads_(backend.threads()) {}

  // Each signal's class, and its probability of each class.
  nb::tuple predict(const Dataset& data) {
    constexpr double kSignalsPerThread = 128;
    auto labels = new_array<std::uint32_t>({data.size()});
    auto probabilities = new_array<double>({data.size(), classes_});
    in_slices(data.size(), kSignalsPerThread * threads_, [&](std::size_t first, std::size_t count) {
      std::vector<std::size_t> slice(count);
      std::iota(slice.begin(), slice.end(), first);
      const std::lock_guard turn(mutex_);
      const np::Predictions predictions = predictor_.predict(subset(data, slice));
      std::ranges::copy(predictions.labels, labels.data() + first);
      std::ranges::copy(np::probabilities(predictions), probabilities.data() + (first * classes_));
    });
    return nb::make_tuple(labels, probabilities);
  }

 private:
  np::Predictor predictor_;
  std::mutex mutex_;
  std::size_t classes_;
  int threads_;
};

void bind_model(nb::module_& module) {
  nb::class_<np::Model>(module, "Model")
      .def_static("load", np::load_model, WithoutGil())
      .def_static(
          "parse", [](std::string_view text) { return np::model_from_text(text); }, WithoutGil())
      .def(
          "save", [](const np::Model& model, const std::filesystem::path& path) { np::save_model(path, model); },
          WithoutGil())
      .def("text", np::model_to_text, WithoutGil())
      .def("schema", [](const np::Model& model) { return model.schema; })
      .def("programs", [](const np::Model& model) { return model.programs; })
      .def("live_nodes", np::count_live_nodes)
      .def(
          "c",
          [](const np::Model& model, const std::string& prefix, std::size_t max_length) {
            return np::export_c(model, {prefix, max_length});
          },
          WithoutGil())
      .def("dot", report::model_dot, WithoutGil())
      .def("svg", [](const np::Model& model) { return report::model_svg(model); }, WithoutGil());

  nb::class_<SharedPredictor>(module, "Predictor")
      .def(nb::init<const Backend&, const np::Model&>(), WithoutGil())
      .def("predict", &SharedPredictor::predict);
}

void bind_problem(nb::module_& module) {
  nb::class_<np::Problem>(module, "Problem")
      .def(nb::init<>())
      .def_static(
          "load",
          [](const std::filesystem::path& training, const std::optional<std::filesystem::path>& test, double validation,
             const Control& control) {
            return np::load_problem({.training = training,
                                     .test = test.value_or(""),
                                     .reading = {.is_known = resumes(control.out, control.resume)},
                                     .validation = validation});
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), WithoutGil())
      .def_rw("training", &np::Problem::training)
      .def_rw("test", &np::Problem::test);
  module.attr("validation_seed") = np::ProblemFiles().validation_seed;
}

}  // namespace

void bind_training(nb::module_& module) {
  bind_model(module);
  bind_problem(module);
  module.def("np_options", describe_options<np::Settings>);
  module.def("train", train);
  module.def("evolve_programs", evolve_programs);
  module.def("best_program", np::best_program);
  module.def("np_page", report::np_page, nb::arg(), nb::arg().none(), WithoutGil());
}

}  // namespace evopulse::python
