// Releasing and taking the GIL, in ways that are safe in a daemon thread while the interpreter exits.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <exception>

namespace evopulse::python {

// Before 3.14, Python ends such a thread by unwinding it when it next wants the GIL, which aborts the process from a
// destructor. Let it sleep instead, as later versions do.
template <class Call>
auto or_sleep_at_exit(const Call& call) {
  try {
    return call();
  } catch (...) {
    while (!std::current_exception()) pause();  // only that unwinding is no C++ exception
    throw;
  }
}

class Unlocked {
 public:
  Unlocked() = default;
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    or_sleep_at_exit([this] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// For bound functions that may take a while and touch no Python object.
using WithoutGil = nanobind::call_guard<Unlocked>;

template <class Call>
auto with_gil(const Call& call) {
  struct Locked {
    PyGILState_STATE earlier;
    ~Locked() { PyGILState_Release(earlier); }
  };
  const Locked locked{or_sleep_at_exit(PyGILState_Ensure)};
  return or_sleep_at_exit(call);
}

// Needs the GIL.
inline void raise_pending_signal() {
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

}  // namespace evopulse::python
