#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <evopulse/np/model.hpp>

namespace evopulse::np {

// What stands for each @NAME@ of export.c.in.
using CFields = std::map<std::string, std::string, std::less<>>;

// The start of the exported file's symbols, and of its macros.
struct CPrefix {
  std::string symbol;
  std::string macro;
};

// The functions that the model's nodes compute, and CONSTANT, so that there is always one.
std::vector<Function> functions_used(const Model& model);

// The sizes and tables that describe a pruned model whose channels are listed.
CFields c_tables(const Model& model, const CPrefix& prefix, std::size_t max_length);

}  // namespace evopulse::np
