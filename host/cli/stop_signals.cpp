#include "host/cli/stop_signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace evopulse::cli {
namespace {

constexpr int kSignalled = 128;

std::atomic<bool> deferring = false;
std::atomic<int> received = 0;

void on_stop_signal(int signal) {
  const bool insists = received.exchange(signal) == SIGINT && signal == SIGINT;
  if (!deferring || insists) _exit(kSignalled + signal);
}

}  // namespace

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_stop_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an error that names the file
}

void defer_stop_signals() { deferring = true; }

bool stop_requested() { return received != 0; }

// Another rank may have been the one that was signalled.
int stopped_status() { return kSignalled + (stop_requested() ? received.load() : SIGTERM); }

}  // namespace evopulse::cli
