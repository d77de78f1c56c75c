#pragma once

#include <evopulse/study.hpp>

namespace evopulse::cli {

// How this process was started.
struct Launch {
  Ranks* ranks = nullptr;
  int local_rank = 0;     // among the ranks on this machine
  int sharing_cores = 1;  // the ranks that may run on this one's cores, itself included
};

const Launch& launch();

// False on all but the first rank under MPI.
bool is_first_rank();

// The whole command. Returns its exit status, having printed any error.
int run_program(int argc, const char* const* argv, const Launch& how);

// The same for a process that must be the only one of its job.
int run_alone(int argc, const char* const* argv);

}  // namespace evopulse::cli
