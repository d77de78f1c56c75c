#include "host/python/studies.hpp"

#include <exception>

#include <evopulse/error.hpp>

#include "host/io/bytes.hpp"
#include "host/run/record.hpp"

namespace evopulse::python {
namespace {

using Pairs = std::vector<std::pair<std::string, Value>>;

NamedValues named_values(nb::handle dict) {
  NamedValues values;
  for (auto& [name, value] : nb::cast<Pairs>(nb::list(dict.attr("items")()))) values.push_back({name, value});
  return values;
}

nb::bytes as_python(const Bytes& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::tuple run_state(const Run& run) {
  ByteWriter bulk;
  put_rows(bulk, run.history.rows);
  for (const Bytes& state : run.states) bulk.put_all(state);
  return nb::make_tuple(as_dict(run.settings), as_dict(run.results), as_python(bulk.take()),
                        std::tie(run.point, run.seed, run.history.columns, run.details, run.best, run.finished,
                                 run.evaluations_to_target));
}

template <class... Fields>
void unpack(nb::handle tuple, Fields&... fields) {
  std::tie(fields...) = nb::cast<std::tuple<Fields...>>(tuple);
}

Run run_from(nb::handle state) {
  Run run{.settings = named_values(state[0]), .results = named_values(state[1])};
  const auto bytes = nb::cast<nb::bytes>(state[2]);
  ByteReader bulk({static_cast<const std::byte*>(bytes.data()), bytes.size()});
  run.history.rows = get_rows(bulk);
  while (!bulk.done()) run.states.push_back(bulk.get_all<Bytes>());
  unpack(state[3], run.point, run.seed, run.history.columns, run.details, run.best, run.finished,
         run.evaluations_to_target);
  return run;
}

nb::tuple study_state(const Study& study) {
  nb::list runs;
  for (const Run& run : study.runs) runs.append(run_state(run));
  return nb::make_tuple(runs, std::tie(study.workload, study.backend, study.hardware, study.fingerprint,
                                       study.best_file, study.measure, study.swept, study.seconds));
}

void restore_study(Study* self, const nb::tuple& state) {
  Study study;
  for (const nb::handle run : state[0]) study.runs.push_back(run_from(run));
  unpack(state[1], study.workload, study.backend, study.hardware, study.fingerprint, study.best_file, study.measure,
         study.swept, study.seconds);
  new (self) Study(std::move(study));
}

Output<double> history_table(const Run& run) {
  auto table = new_array<double>({run.history.rows.size(), run.history.columns.size()});
  double* next = table.data();
  for (const Generation& row : run.history.rows) next = std::ranges::copy(row.values, next).out;
  return table;
}

// A row for each generation and score that occurs in it: generation, score, count.
Output<std::int64_t> histogram_table(const Run& run) {
  std::vector<std::int64_t> cells;
  for (const Generation& row : run.history.rows) {
    for (const auto& [score, count] : row.histogram) {
      cells.insert(cells.end(), {static_cast<std::int64_t>(row.values.front()), score, count});
    }
  }
  return copy_to_array(cells, {cells.size() / 3, 3});
}

nb::list summary_rows(const Study& study) {
  nb::list rows;
  for (const Summary& summary : summarise(study)) {
    for (const auto& [name, estimate] : summary.results) {
      rows.append(nb::make_tuple(as_dict(summary.settings), summary.runs.size(), name, estimate.mean, estimate.low,
                                 estimate.high));
    }
  }
  return rows;
}

Study only_run(const Study& study, const Run& run) {
  Study alone{.workload = study.workload,
              .backend = study.backend,
              .hardware = study.hardware,
              .fingerprint = study.fingerprint,
              .best_file = study.best_file,
              .measure = study.measure,
              .runs = {run},
              .seconds = study.seconds / static_cast<double>(study.runs.size())};
  alone.runs.front().point = 0;
  return alone;
}

void bind_request(nb::module_& module) {
  nb::class_<Control>(module, "Control")
      .def(nb::init<>())
      .def("use", [](Control& self,
                     const Backend& backend) { self.backend = {backend.kind(), backend.device(), backend.threads()}; })
      .def_rw("repeats", &Control::repeats)
      .def_rw("out", &Control::out)
      .def_rw("force", &Control::force)
      .def_rw("resume", &Control::resume)
      .def_rw("checkpoint_seconds", &Control::checkpoint_seconds)
      .def_rw("keep_states", &Control::keep_states);

  nb::class_<Request>(module, "Request")
      .def("__init__", [](Request* self) { new (self) Request{.on_generation = nb::none()}; })
      .def("add_axis", [](Request& self, const std::string& name,
                          const std::vector<Value>& values) { self.axes.push_back({name, values}); })
      .def_rw("selections", &Request::selections)
      .def_rw("crossovers", &Request::crossovers)
      .def_rw("mutations", &Request::mutations)
      .def_rw("on_generation", &Request::on_generation)
      .def_rw("control", &Request::control);
}

}  // namespace

nb::dict as_dict(const NamedValues& values) {
  nb::dict dict;
  for (const auto& [name, value] : values) dict[name.c_str()] = value;
  return dict;
}

Study run_request(const Request& request, const std::function<Study(const Control&)>& start) {
  std::exception_ptr raised;
  const auto unless_raised = [&](const auto& call_python) {
    if (raised) return;
    try {
      with_gil(call_python);
    } catch (const nb::python_error&) {
      raised = std::current_exception();
    }
  };

  Control control = request.control;
  control.on_progress = [&](const Study&, double) {
    unless_raised(raise_pending_signal);
    return !raised;
  };
  if (!request.on_generation.is_none()) {
    control.on_generation = [&](const Run& run) {
      bool stop = false;
      unless_raised([&] {
        const History& history = run.history;
        stop =
            nb::cast<bool>(request.on_generation(as_dict(run.settings), history.columns, history.rows.back().values));
      });
      return !stop;
    };
  }

  Study study;
  try {
    const Unlocked unlocked;
    study = start(control);
  } catch (const Stopped&) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(raised);
  return study;
}

void bind_studies(nb::module_& module) {
  bind_request(module);

  nb::class_<Run>(module, "Run")
      .def_prop_ro("settings", [](const Run& run) { return as_dict(run.settings); })
      .def_prop_ro("results", [](const Run& run) { return as_dict(run.results); })
      .def_prop_ro("columns", [](const Run& run) { return run.history.columns; })
      .def_ro("details", &Run::details)
      .def_ro("best", &Run::best)
      .def_ro("evaluations_to_target", &Run::evaluations_to_target)
      .def_prop_ro("has_states", [](const Run& run) { return !run.states.empty(); })
      .def("history", history_table)
      .def("histogram", histogram_table);

  nb::class_<Study>(module, "Study")
      .def_ro("backend", &Study::backend)
      .def_ro("hardware", &Study::hardware)
      .def_ro("swept", &Study::swept)
      .def_ro("seconds", &Study::seconds)
      .def("__len__", [](const Study& study) { return study.runs.size(); })
      .def(
          "run", [](const Study& study, std::size_t index) -> const Run& { return study.runs.at(index); },
          nb::rv_policy::reference_internal)
      .def("only", only_run)
      .def("summary", summary_rows)
      .def("__getstate__", study_state)
      .def("__setstate__", restore_study);
}

}  // namespace evopulse::python
