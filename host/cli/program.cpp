#include "host/cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <thread>

#include <evopulse/error.hpp>

#include "host/cli/commands.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/stop_signals.hpp"

namespace evopulse::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

Launch this_launch;

void define_commands(Command program) {
  const Command ant = program.group("ant", "Evolve, score and draw ants that follow a food trail");
  add_ant_evolve(ant);
  add_ant_score(ant);
  add_ant_show(ant);

  const Command np = program.group("np", "Train and use Neural Programming classifiers of signals");
  add_np_train(np);
  add_np_predict(np);
  add_np_export(np);
  add_np_inspect(np);
  add_np_score(np);

  const Command reproduce = program.group("reproduce", "Run a published study, beside its published claims");
  add_reproduce_irnp(reproduce);
  add_reproduce_ants(reproduce);

  add_verify(program);
  add_bench(program);
  add_devices(program);
}

int fail(std::string message, int status) {
  // A fault that all ranks meet is told once: the first rank ends the job while the others wait.
  if (!is_first_rank()) std::this_thread::sleep_for(std::chrono::seconds(2));
  std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' '; }, ' ');
  clear_progress();
  std::fputs(fmt::format("evopulse: {}\n", message).c_str(), stderr);
  return status;
}

// As Open MPI, MPICH and srun tell it. SLURM_NTASKS would not do: a batch script's single process has it too.
int ranks_started() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::atoi(count);
  }
  return 1;
}

}  // namespace

const Launch& launch() { return this_launch; }

bool is_first_rank() { return this_launch.ranks == nullptr || this_launch.ranks->rank() == 0; }

int run_program(int argc, const char* const* argv, const Launch& how) {
  this_launch = how;
  catch_stop_signals();
  try {
    dispatch(argc, argv, define_commands);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw StorageError("cannot write to standard output");
    return 0;
  } catch (const Stopped& stop) {
    return fail(stop.what(), stopped_status());
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of host memory", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}

int run_alone(int argc, const char* const* argv) {
  if (const int ranks = ranks_started(); ranks > 1) {
    return fail(fmt::format("started as {} ranks, which would each do the same work: use evopulse-mpi", ranks),
                kBadInput);
  }
  return run_program(argc, argv, {});
}

}  // namespace evopulse::cli
