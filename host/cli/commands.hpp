#pragma once

#include "host/cli/command.hpp"

// Each adds one command to its parent, and lives in the file of that name.
namespace evopulse::cli {

void add_devices(Command parent);
void add_verify(Command parent);
void add_bench(Command parent);

void add_ant_evolve(Command parent);
void add_ant_score(Command parent);
void add_ant_show(Command parent);

void add_np_train(Command parent);
void add_np_score(Command parent);
void add_np_predict(Command parent);
void add_np_inspect(Command parent);
void add_np_export(Command parent);

void add_reproduce_ants(Command parent);
void add_reproduce_irnp(Command parent);

}  // namespace evopulse::cli
