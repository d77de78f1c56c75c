#include <mutex>

#include <evopulse/np/evaluator.hpp>
#include <evopulse/np/model.hpp>
#include <evopulse/np/operators.hpp>
#include <evopulse/report.hpp>

#include "host/python/arrays.hpp"
#include "host/python/slices.hpp"

namespace evopulse::python {
namespace {

using np::Program;

// Its function, inputs, stored numbers and channel. Wider than a Node's fields, so that nothing wraps before it is
// checked.
using NodeFields = std::tuple<std::string, std::vector<std::optional<std::int64_t>>, std::vector<float>, std::int64_t>;

np::Function function_named(const std::string& name) {
  const auto function = np::find_function(name);
  if (!function) throw InputError("there is no function named '" + name + "'");
  return *function;
}

np::Node make_node(const NodeFields& fields) {
  const auto& [function, inputs, numbers, channel] = fields;
  if (std::max(inputs.size(), numbers.size()) > np::kMaxInputs) {
    throw InputError("a node has at most " + std::to_string(np::kMaxInputs) + " inputs, and as many numbers");
  }
  if (!std::in_range<std::uint16_t>(channel)) throw InputError("there is no channel " + std::to_string(channel));
  np::Node node{.function = function_named(function), .channel = static_cast<std::uint16_t>(channel)};
  std::ranges::copy(numbers, node.numbers.begin());
  std::ranges::transform(inputs, node.inputs.begin(), [](const std::optional<std::int64_t>& input) {
    if (input && (*input < 0 || *input >= np::kMaxNodes))
      throw InputError("there is no node " + std::to_string(*input));
    return static_cast<std::int16_t>(input.value_or(np::kNoInput));
  });
  return node;
}

void make_program(Program* self, const std::vector<NodeFields>& nodes) {
  Program program;
  for (const NodeFields& fields : nodes) program.nodes.push_back(make_node(fields));
  np::validate(program, np::kMaxChannels);
  new (self) Program(std::move(program));
}

// Without trailing inputs and numbers that are as a new node has them.
NodeFields fields_of(const np::Node& node) {
  std::vector<std::optional<std::int64_t>> inputs;
  inputs.reserve(node.inputs.size());
  for (const std::int16_t input : node.inputs) {
    inputs.push_back(input == np::kNoInput ? std::nullopt : std::optional<std::int64_t>(input));
  }
  std::vector<float> numbers(node.numbers.begin(), node.numbers.end());
  while (!inputs.empty() && !inputs.back()) inputs.pop_back();
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  return {std::string(np::info(node.function).name), inputs, numbers, node.channel};
}

std::vector<Program> random_programs(std::size_t count, const std::vector<std::string>& names, std::uint16_t channels,
                                     std::uint64_t seed) {
  std::vector<np::Function> functions(names.size());
  std::ranges::transform(names, functions.begin(), function_named);
  const np::Breeding breeding{.draw_node = np::uniform_nodes(functions, channels), .channels = channels};
  std::vector<Program> programs(count);
  for (std::size_t index = 0; index < count; ++index) {
    Random random(RandomKey{seed}, 0, index);
    np::randomise(programs[index], breeding, random);
  }
  return programs;
}

// An evaluator with one set of signals, which threads may share: they take turns.
class SharedProgramEvaluator {
 public:
  SharedProgramEvaluator(const Backend& backend, const Dataset& data)
      : backend_(backend), evaluator_(backend), signals_(data.size()), channels_(data.channels) {
    const Unlocked unlocked;
    evaluator_.load_signals(0, np::prepare(backend, np::Preparation(data.channels), data));
  }

  SharedProgramEvaluator(const Backend& backend, const nb::capsule& capsule) : backend_(backend), evaluator_(backend) {
    const GpuInput values = gpu_input(capsule);
    if (values.dtype() != nb::dtype<float>()) throw InputError("an array on the GPU must be float32");
    signals_ = values.shape(0);
    channels_ = values.shape(1);
    const Unlocked unlocked;
    evaluator_.load_signals(
        0, np::DeviceSignals{static_cast<const float*>(values.data()), signals_, channels_, values.shape(2)});
  }

  std::size_t signals() const { return signals_; }

  Output<float> responses(const std::vector<const Program*>& programs, int pulses) {
    const std::vector<np::Job> jobs = jobs_for(programs, pulses);
    backend_.require_memory({.host = jobs.size() * signals_ * sizeof(float)}, "an array of all the responses");
    auto responses = new_array<float>({jobs.size(), signals_});
    in_slices(jobs.size(), safe_count(pulses), [&](std::size_t first, std::size_t count) {
      const std::lock_guard turn(mutex_);
      const np::Scores& scores = evaluator_.score(std::span(jobs).subspan(first, count), {.responses = true});
      std::ranges::transform(scores.responses, responses.data() + (first * signals_),
                             [](float response) { return response * (np::kMaxValue / np::kFullResponse); });
    });
    return responses;
  }

  nb::object responses_on_gpu(const std::vector<const Program*>& programs, int pulses) {
    const std::vector<np::Job> jobs = jobs_for(programs, pulses);
    std::shared_ptr<float> responses;
    {
      const Unlocked unlocked;
      const std::lock_guard turn(mutex_);
      responses = evaluator_.score_to_device(jobs);
    }
    return gpu_output(responses, {jobs.size(), signals_}, backend_.device());
  }

  // Of every node of every program, one program after another.
  Output<float> credit(const std::vector<const Program*>& programs, int pulses, const Input<double, 1>& targets,
                       bool passed_back) {
    const std::vector<np::Job> jobs = jobs_for(programs, pulses);
    const std::vector<std::int32_t> values = np::credit_targets(items_of(targets));
    std::vector<float> credit;
    in_slices(jobs.size(), safe_count(pulses), [&](std::size_t first, std::size_t count) {
      const std::lock_guard turn(mutex_);
      const np::TargetMoments target = evaluator_.load_target(0, values);
      const np::Scores& scores = evaluator_.score(std::span(jobs).subspan(first, count), {.node_moments = true});
      for (std::size_t job = 0; job < count; ++job) {
        std::vector<np::Credit> nodes;
        for (const np::Moments& node : scores.node_moments_of(job)) nodes.push_back({np::correlation(node, target)});
        np::pass_credit_back(*programs[first + job], nodes);
        for (const np::Credit& node : nodes) credit.push_back(passed_back ? node.passed : node.own());
      }
    });
    return copy_to_array(credit);
  }

 private:
  // Checked here, where a fault's place is still the caller's and not that in a slice.
  std::vector<np::Job> jobs_for(const std::vector<const Program*>& programs, int pulses) const {
    std::vector<np::Job> jobs;
    jobs.reserve(programs.size());
    for (const Program* program : programs) {
      try {
        np::validate(*program, channels_);
      } catch (const InputError& error) {
        throw InputError("programs[" + std::to_string(jobs.size()) + "]: " + error.what());
      }
      jobs.push_back({.program = program, .pulses = pulses});
    }
    return jobs;
  }

  double safe_count(int pulses) const {
    const double signal_pulses = backend_.kind() == BackendKind::cuda ? 1e9 : 1e6 * backend_.threads();
    return std::max<double>(backend_.threads(), signal_pulses / std::max(1.0, 1.0 * signals_ * pulses));
  }

  Backend backend_;
  np::Evaluator evaluator_;
  std::mutex mutex_;
  std::size_t signals_ = 0;
  std::size_t channels_ = 1;
};

void bind_program(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def("__init__", make_program)
      .def("__len__", [](const Program& program) { return program.nodes.size(); })
      .def("nodes",
           [](const Program& program) {
             std::vector<NodeFields> nodes(program.nodes.size());
             std::ranges::transform(program.nodes, nodes.begin(), fields_of);
             return nodes;
           })
      .def("pruned", [](const Program& program) { return np::pruned(program); })
      .def("dot", [](const Program& program,
                     const std::vector<float>& credit) { return report::program_dot(program, credit); })
      .def(
          "svg",
          [](const Program& program, const std::vector<float>& credit) { return report::program_svg(program, credit); },
          WithoutGil());
}

}  // namespace

void bind_programs(nb::module_& module) {
  bind_program(module);

  nb::class_<SharedProgramEvaluator>(module, "ProgramEvaluator")
      .def(nb::init<const Backend&, const Dataset&>())
      .def(nb::init<const Backend&, const nb::capsule&>())
      .def_prop_ro("signals", &SharedProgramEvaluator::signals)
      .def("responses", &SharedProgramEvaluator::responses)
      .def("responses_on_gpu", &SharedProgramEvaluator::responses_on_gpu)
      .def("credit", &SharedProgramEvaluator::credit);

  module.attr("most_pulses") = np::kMaxPulses;
  module.def("functions", [] {
    nb::dict arities;
    for (const np::FunctionInfo& function : np::functions()) arities[nb::cast(function.name)] = function.arity;
    return arities;
  });
  module.def("random_programs", random_programs, WithoutGil());
  module.def("load_programs", [](const std::filesystem::path& path) {
    np::ProgramFile file = np::load_programs(path);
    return std::pair(std::move(file.programs), file.pulses);
  });
  module.def("save_programs", [](const std::filesystem::path& path, std::vector<Program> programs, int pulses) {
    np::save_programs(path, {std::move(programs), pulses});
  });
}

}  // namespace evopulse::python
