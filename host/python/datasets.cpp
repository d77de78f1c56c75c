#include <evopulse/dataset.hpp>

#include "host/python/arrays.hpp"

namespace evopulse::python {
namespace {

// [signal][channel][position]
void add_signals(Dataset& data, const Input<float, 3>& signals) {
  const std::size_t size = signals.shape(1) * signals.shape(2);
  if (data.size() == 0) {
    data.channels = signals.shape(1);
    data.samples.reserve(signals.size());
  }
  if (signals.shape(1) != data.channels) throw InputError("the signals differ in their number of channels");
  for (std::size_t signal = 0; signal < signals.shape(0); ++signal) {
    add_signal(data, items_of(signals).subspan(signal * size, size));
  }
}

// The same signals, with the classes of `training` first, as testing needs them.
Dataset as_test_of(Dataset data, const Dataset& training) {
  const Schema ours = schema_of(data);
  const Schema theirs = schema_of(training);
  if (ours.channels != theirs.channels || (theirs.length != 0 && ours.length != theirs.length)) {
    throw InputError("test: the signals must have the channels and the length of the training signals");
  }
  std::vector<std::string> classes = training.classes;
  std::vector<std::uint32_t> places;
  for (const std::string& name : data.classes) {
    places.push_back(find_class(classes, name).value_or(classes.size()));
    if (places.back() == classes.size()) classes.push_back(name);
  }
  for (std::uint32_t& label : data.labels) label = places[label];
  data.classes = std::move(classes);
  return data;
}

void bind_reading(nb::module_& module) {
  nb::class_<Schema>(module, "Schema").def_ro("classes", &Schema::classes);

  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<>())
      .def_rw("label_column", &ReadOptions::label_column)
      .def_rw("ignore_columns", &ReadOptions::ignore_columns)
      .def_rw("group_column", &ReadOptions::group_column)
      .def_rw("recording_column", &ReadOptions::recording_column)
      .def_rw("time_column", &ReadOptions::time_column)
      .def_rw("window", &ReadOptions::window)
      .def_rw("stride", &ReadOptions::stride)
      .def_rw("header", &ReadOptions::header)
      .def_rw("decimal_mark", &ReadOptions::decimal_mark)
      .def_rw("keep_columns", &ReadOptions::keep_columns)
      .def_rw("labels_file", &ReadOptions::labels_file)
      .def_rw("expected", &ReadOptions::expected);

  module.def("read_dataset", read_dataset, WithoutGil());
}

}  // namespace

void bind_datasets(nb::module_& module) {
  nb::class_<Dataset>(module, "Dataset")
      .def(nb::init<>())
      .def("add", add_signals, WithoutGil())
      .def("set_labels", [](Dataset& data, const std::vector<std::string>& labels) { set_labels(data, labels); })
      .def("set_groups", [](Dataset& data, const std::vector<std::uint32_t>& groups) { data.groups = groups; })
      .def("__len__", &Dataset::size)
      .def_ro("channels", &Dataset::channels)
      .def_ro("classes", &Dataset::classes)
      .def_prop_ro("notes", [](const Dataset& data) { return data.layout.notes; })
      .def(
          "samples",
          [](const Dataset& data) { return Output<const float>(data.samples.data(), {data.samples.size()}); },
          nb::rv_policy::reference_internal)
      .def("lengths", [](const Dataset& data) { return copy_to_array(data.lengths); })
      .def("labels", [](const Dataset& data) { return copy_to_array(data.labels); })
      .def("groups", [](const Dataset& data) { return copy_to_array(data.groups); })
      .def("schema", schema_of)
      .def("as_test_of", as_test_of)
      .def("hold_out", [](const Dataset& data, double fraction, std::uint64_t seed) {
        Split split = hold_out(data, fraction, seed);
        return std::pair(std::move(split.training), std::move(split.validation));
      });
  bind_reading(module);
  module.def("label_value", label_value);
}

}  // namespace evopulse::python
