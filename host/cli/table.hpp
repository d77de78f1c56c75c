#pragma once

#include <string>
#include <vector>

namespace evopulse::cli {

using TableRow = std::vector<std::string>;

// Prints aligned columns to standard output: the first `labels` to the left, and the others to the right.
void print_table(const std::vector<TableRow>& rows, std::size_t labels = 0);

// A number for people to read: whole if it is, otherwise to four or so digits, and "-" for NaN.
std::string rounded(double number);

}  // namespace evopulse::cli
