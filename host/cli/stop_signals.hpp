#pragma once

namespace evopulse::cli {

// SIGINT and SIGTERM end the process at once, with 128 + the signal.
void catch_stop_signals();

// From now on they only ask it to stop, so that it can write a checkpoint. A second SIGINT still ends it.
void defer_stop_signals();

bool stop_requested();
int stopped_status();

}  // namespace evopulse::cli
