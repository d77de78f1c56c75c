#include "host/cli/program.hpp"

int main(int argc, char** argv) { return evopulse::cli::run_alone(argc, argv); }
