#include <mutex>

#include <evopulse/ant/evaluator.hpp>
#include <evopulse/ant/evolve.hpp>
#include <evopulse/report.hpp>

#include "host/io/files.hpp"
#include "host/python/slices.hpp"
#include "host/python/studies.hpp"
#include "host/run/stopwatch.hpp"

namespace evopulse::python {
namespace {

using ant::Ant;
using ant::Trail;

// [ant][source][unit], as decimals, which hold every 1024th exactly.
Output<float> as_decimals(std::span<const std::int16_t> weights, int hidden) {
  const std::size_t sources = ant::source_count(hidden);
  const std::size_t units = ant::unit_count(hidden);
  auto decimals = new_array<float>({weights.size() / (sources * units), sources, units});
  std::ranges::transform(weights, decimals.data(), [](float weight) { return weight / ant::kOne; });
  return decimals;
}

// The package has checked the result's shape, and clamped it.
void take_children(nb::handle result, std::span<std::int16_t> children, int hidden) {
  const auto decimals = nb::cast<Input<double, 3>>(result);
  const std::size_t size = ant::weight_count(hidden);
  for (std::size_t first = 0; first < children.size(); first += size) {
    std::ranges::copy(ant::make_ant(hidden, items_of(decimals).subspan(first, size)).weights, &children[first]);
  }
}

// The seed of the operator's generator, the generation, and the settings.
nb::tuple context_of(const ant::Breeding& breeding) {
  return nb::make_tuple(breeding.key.split(breeding.generation).bits, breeding.generation,
                        as_dict(checked_values(breeding.settings)));
}

Study evolve_ants(const std::vector<Trail>& trails, const Request& request) {
  std::vector<ant::Settings> points = grid(ant::Settings{}, request.axes);
  sweep_operator(points, &ant::Settings::selection, request.selections,
                 [](nb::handle select, auto scores, auto parents, const ant::Breeding& breeding) {
                   take_parents(select(copy_to_array(scores), parents.size(), *context_of(breeding)), parents);
                 });
  sweep_operator(points, &ant::Settings::crossover, request.crossovers,
                 [](nb::handle cross, auto children, auto mates, const ant::Breeding& breeding) {
                   const int hidden = breeding.settings.hidden;
                   take_children(
                       cross(as_decimals(children, hidden), as_decimals(mates, hidden), *context_of(breeding)),
                       children, hidden);
                 });
  sweep_operator(points, &ant::Settings::mutation, request.mutations,
                 [](nb::handle mutate, auto children, const ant::Breeding& breeding) {
                   const int hidden = breeding.settings.hidden;
                   take_children(mutate(as_decimals(children, hidden), *context_of(breeding)), children, hidden);
                 });
  return run_request(request, [&](const Control& control) { return ant::evolve(trails, points, control); });
}

// An evaluator that threads may share: they take turns.
class SharedAntEvaluator {
 public:
  SharedAntEvaluator(std::vector<Trail> trails, const Backend& backend) : evaluator_(std::move(trails), backend) {}

  template <class Weight>
  Output<std::int32_t> score(const Input<Weight, 3>& weights) {
    const int hidden = ant::hidden_of(weights.shape(1), weights.shape(2));
    const std::size_t size = ant::weight_count(hidden);
    auto scores = new_array<std::int32_t>({weights.shape(0)});
    in_slices(scores.size(), safe_count(hidden), [&](std::size_t first, std::size_t count) {
      const std::lock_guard turn(mutex_);
      evaluator_.score(items_of(weights).subspan(first * size, count * size), hidden,
                       items_of(scores).subspan(first, count), first);
    });
    return scores;
  }

  nb::object score_on_gpu(nb::handle capsule) {
    const GpuInput weights = gpu_input(capsule);
    const ant::DeviceAnts ants{weights.data(), weight_type(weights), weights.shape(0),
                               ant::hidden_of(weights.shape(1), weights.shape(2))};
    std::shared_ptr<std::int32_t> scores;
    {
      const Unlocked unlocked;
      const std::lock_guard turn(mutex_);
      scores = evaluator_.score_on_device(ants);
    }
    return gpu_output(scores, {ants.count}, evaluator_.backend().device());
  }

  // What bench/library.py compares with: the same call, timed from C++.
  template <class Weight>
  double time_bare_call(const Input<Weight, 3>& weights) {
    const int hidden = ant::hidden_of(weights.shape(1), weights.shape(2));
    std::vector<std::int32_t> scores(weights.shape(0));
    const std::lock_guard turn(mutex_);
    const Stopwatch clock;
    evaluator_.score(items_of(weights), hidden, scores);
    return clock.seconds();
  }

 private:
  static ant::WeightType weight_type(const GpuInput& weights) {
    if (weights.dtype() == nb::dtype<float>()) return ant::WeightType::float32;
    if (weights.dtype() == nb::dtype<double>()) return ant::WeightType::float64;
    throw InputError("an array on the GPU must be float32 or float64");
  }

  // Enough ants to fill the hardware, and more while they are cheap.
  double safe_count(int hidden) const {
    constexpr double kWeightStepsPerLane = 1e7;
    const Backend& backend = evaluator_.backend();
    const double lanes = backend.kind() == BackendKind::cuda  ? 65536
                         : backend.kind() == BackendKind::cpu ? 64 * backend.threads()
                                                              : backend.threads();
    double weight_steps = 1;
    for (const Trail& trail : evaluator_.trails()) weight_steps += 1.0 * trail.steps * ant::weight_count(hidden);
    return lanes * std::max(1.0, kWeightStepsPerLane / weight_steps);
  }

  ant::Evaluator evaluator_;
  std::mutex mutex_;
};

// A row for each step: x, y, heading, action, whether food was ahead, and the score.
Output<std::int32_t> walk_table(const Ant& ant, const Trail& trail) {
  const ant::Walk walk = ant::walk(ant, trail);
  auto table = new_array<std::int32_t>({walk.steps.size(), 6});
  std::int32_t* next = table.data();
  for (const ant::Step& step : walk.steps) {
    const std::array<std::int32_t, 6> row{
        step.pose.x,     step.pose.y, static_cast<int>(step.pose.heading), static_cast<int>(step.action),
        step.food_ahead, step.score};
    next = std::ranges::copy(row, next).out;
  }
  return table;
}

void bind_trail(nb::module_& module) {
  nb::class_<Trail>(module, "Trail")
      .def("__init__",
           [](Trail* self, const std::string& name, const Input<std::uint8_t, 2>& food, int start, int steps) {
             const auto cells = items_of(food);
             Trail trail{name,
                         static_cast<int>(food.shape(1)),
                         static_cast<int>(food.shape(0)),
                         {cells.begin(), cells.end()},
                         start,
                         steps};
             ant::require_valid(trail);
             new (self) Trail(std::move(trail));
           })
      .def_static("load", [](const std::filesystem::path& path) { return ant::load_trail(path); })
      .def_ro("name", &Trail::name)
      .def_ro("start", &Trail::start)
      .def_ro("steps", &Trail::steps)
      .def("food",
           [](const Trail& trail) {
             return copy_to_array(trail.food,
                                  {static_cast<std::size_t>(trail.height), static_cast<std::size_t>(trail.width)});
           })
      .def("text", [](const Trail& trail) { return ant::to_text(trail); });
}

void bind_ant(nb::module_& module) {
  nb::class_<Ant>(module, "Ant")
      .def("__init__",
           [](Ant* self, const Input<double, 2>& weights) {
             new (self) Ant(ant::make_ant(ant::hidden_of(weights.shape(0), weights.shape(1)), items_of(weights)));
           })
      .def_static("load", ant::load_ant)
      .def_static("parse", [](std::string_view json) { return ant::parse_ant(json); })
      .def("save", [](const Ant& ant, const std::filesystem::path& path) { write_file(path, ant::to_json(ant)); })
      .def("weights", [](const Ant& ant) { return as_decimals(ant.weights, ant.hidden); })
      .def("walk", walk_table)
      .def(
          "svg", [](const Ant& ant, const std::vector<Trail>& trails) { return report::ant_svg(ant, trails); },
          WithoutGil());
}

}  // namespace

void bind_ants(nb::module_& module) {
  bind_trail(module);
  bind_ant(module);

  nb::class_<SharedAntEvaluator>(module, "AntEvaluator")
      .def(nb::init<std::vector<Trail>, const Backend&>(), WithoutGil())
      .def("score", &SharedAntEvaluator::score<float>)
      .def("score", &SharedAntEvaluator::score<double>)
      .def("score_on_gpu", &SharedAntEvaluator::score_on_gpu)
      .def("time_bare_call", &SharedAntEvaluator::time_bare_call<float>, WithoutGil())
      .def("time_bare_call", &SharedAntEvaluator::time_bare_call<double>, WithoutGil());

  module.def("ant_options", describe_options<ant::Settings>);
  module.def("evolve_ants", evolve_ants);
  module.def("last_population", [](const Run& run) {
    const ant::Population population = ant::last_population(run);
    return as_decimals(population.weights, population.hidden);
  });
  module.def(
      "ant_page", [](const Study& study, const std::vector<Trail>& trails) { return report::ant_page(study, trails); },
      WithoutGil());
}

}  // namespace evopulse::python
