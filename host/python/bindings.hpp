// The module evopulse._core. It only carries calls and arrays across; the package around it is what users see.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "host/python/gil.hpp"

namespace evopulse::python {

namespace nb = nanobind;

void bind_studies(nb::module_& module);
void bind_ants(nb::module_& module);
void bind_datasets(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_training(nb::module_& module);

}  // namespace evopulse::python
