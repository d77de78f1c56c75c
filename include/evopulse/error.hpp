#pragma once

#include <stdexcept>

namespace evopulse {

// The work failed. Every message is one line that names the cause. The command exits with 1.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file could not be written.
class StorageError : public Error {
 public:
  using Error::Error;
};

// A CUDA call failed on a GPU that was usable.
class CudaError : public Error {
 public:
  using Error::Error;
};

// Control::on_progress stopped a study.
class Stopped : public Error {
 public:
  using Error::Error;
};

// The request is at fault: a setting, an argument or a file's contents. The command exits with 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// The backend that was asked for cannot run here.
class BackendError : public InputError {
 public:
  using InputError::InputError;
};

// The job cannot fit in host or device memory.
class CapacityError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace evopulse
