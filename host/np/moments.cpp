// Fitness and credit from integer moments. The differences are taken exactly, so nothing cancels.
#include <evopulse/np/evaluator.hpp>

#include <algorithm>

namespace evopulse::np {
namespace {

__extension__ using Wide = __int128;

double exact_difference(std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d) {
  return static_cast<double>((Wide{a} * b) - (Wide{c} * d));
}

}  // namespace

double mean_squared_error(const Moments& moments, const TargetMoments& target) {
  if (target.w == 0) return 0;
  return static_cast<double>(Wide{moments.wrr} - (2 * Wide{moments.wry}) + target.wyy) / static_cast<double>(target.w);
}

LineFit fit_line(const Moments& moments, const TargetMoments& target) {
  if (target.w == 0) return {};
  const double response_spread = exact_difference(target.w, moments.wrr, moments.wr, moments.wr);
  const double target_spread = exact_difference(target.w, target.wyy, target.wy, target.wy);
  const double covariation = exact_difference(target.w, moments.wry, moments.wr, target.wy);
  LineFit line;
  if (response_spread > 0 && target_spread > 0) {
    line.slope = covariation / response_spread;
    line.r_squared = std::min(1.0, line.slope * covariation / target_spread);
  }
  line.intercept =
      (static_cast<double>(target.wy) - (line.slope * static_cast<double>(moments.wr))) / static_cast<double>(target.w);
  return line;
}

}  // namespace evopulse::np
