#pragma once

#include <nlohmann/json_fwd.hpp>

#include <evopulse/dataset.hpp>

namespace evopulse {

// How a model file stores its training set's shape, classes and columns.
nlohmann::ordered_json schema_to_json(const Schema& schema);
Schema schema_from_json(const nlohmann::ordered_json& json);

// How run.json stores the way that a file was read; `expected` is left out.
nlohmann::ordered_json read_options_to_json(const ReadOptions& options);
ReadOptions read_options_from_json(const nlohmann::ordered_json& json);

}  // namespace evopulse
