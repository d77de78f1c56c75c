#include "host/cli/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace evopulse::cli {

void print_table(const std::vector<TableRow>& rows, std::size_t labels) {
  std::vector<std::size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const TableRow& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += column < labels ? fmt::format("{:<{}}  ", row[column], widths[column])
                              : fmt::format("{:>{}}  ", row[column], widths[column]);
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string rounded(double number) {
  if (std::isnan(number)) return "-";
  const double size = std::abs(number);
  const int decimals = number == std::floor(number) || size >= 1000 ? 0 : size >= 2 ? 2 : 4;
  return fmt::format("{:.{}f}", number, decimals);
}

}  // namespace evopulse::cli
