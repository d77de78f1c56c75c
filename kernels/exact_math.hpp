#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

// Stand-ins for libm, whose last bits differ between machines.
namespace evopulse {

// 2^x to about 1e-13, with x clamped to ±1000.
constexpr double exact_exp2(double x) {
  constexpr double kLn2 = 0.6931471805599453;
  x = std::clamp(x, -1000.0, 1000.0);
  const auto whole = static_cast<std::int64_t>(x + 1024.5) - 1024;
  const double rest = (x - static_cast<double>(whole)) * kLn2;
  constexpr std::array<double, 10> kReciprocals{1. / 10, 1. / 9, 1. / 8, 1. / 7, 1. / 6, 1. / 5, 1. / 4, 1. / 3, .5, 1};
  double series = 1;
  for (const double reciprocal : kReciprocals) series = 1 + series * (rest * reciprocal);
  return series * std::bit_cast<double>(static_cast<std::uint64_t>(whole + 1023) << 52U);
}

constexpr double exact_exp(double x) {
  constexpr double kLog2E = 1.4426950408889634;
  return exact_exp2(x * kLog2E);
}

}  // namespace evopulse
