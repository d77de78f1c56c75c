#include <cstring>
#include <exception>

#include <evopulse/backend.hpp>
#include <evopulse/error.hpp>

#include "host/python/bindings.hpp"

namespace evopulse::python {
namespace {

// A message may quote a file's name or contents, which need not be UTF-8.
void set_error(const char* type, const Error& error) {
  const auto message = nb::steal(PyUnicode_DecodeUTF8(error.what(), std::strlen(error.what()), "replace"));
  PyErr_SetObject(nb::module_::import_("evopulse.errors").attr(type).ptr(), message.ptr());
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const CapacityError& error) {
    set_error("CapacityError", error);
  } catch (const BackendError& error) {
    set_error("BackendError", error);
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const StorageError& error) {
    set_error("StorageError", error);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

void bind_backends(nb::module_& module) {
  nb::class_<Backend>(module, "Backend")
      .def(
          "__init__",
          [](Backend* self, std::string_view name, int device, int threads) {
            new (self) Backend({parse_backend(name), device, threads});
          },
          WithoutGil())
      .def_prop_ro("name", &Backend::name)
      .def_prop_ro("device", &Backend::device)
      .def_prop_ro("hardware", &Backend::hardware);

  module.def("devices", [] {
    const Devices found = devices();
    nb::list gpus;
    for (const Gpu& gpu : found.gpus) gpus.append(gpu.name);
    return nb::make_tuple(gpus, found.why_no_gpu, found.simd_targets, found.threads);
  });
}

}  // namespace
}  // namespace evopulse::python

NB_MODULE(_core, module) {
  using namespace evopulse::python;
  nb::set_leak_warnings(false);  // other libraries' caches may hold our objects until the process ends
  nb::register_exception_translator(translate_error);
  module.attr("version") = evopulse::version();
  bind_backends(module);
  bind_studies(module);
  bind_ants(module);
  bind_datasets(module);
  bind_programs(module);
  bind_training(module);
}
