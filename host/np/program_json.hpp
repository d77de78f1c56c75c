// Programs and channels as JSON, for PROGRAMS.json and for model files. Call the readers inside read_document.
#pragma once

#include <evopulse/np/program.hpp>
#include <evopulse/np/signals.hpp>

#include "host/io/json.hpp"

namespace evopulse::np {

// An array of nodes such as {"function": "SHARE", "channel": 2, "inputs": [null, 4], "numbers": [10, 0, 99.5]}.
// What is left out is channel 0, no arc and the number 0.
Json program_to_json(const Program& program);

// Checks all but that the channels exist.
Program program_from_json(const Json& json);

Json channel_to_json(const Channel& channel);

// Checks all but that the source exists.
Channel channel_from_json(const Json& json);

}  // namespace evopulse::np
