#include "kernels/ant/breeding.hpp"

#include <array>
#include <numeric>

#include "kernels/ant/cpu/simd_breeding.hpp"

namespace evopulse::ant {

void breed(BackendKind kind, const Brood& brood, std::span<const std::uint32_t> children, Octet* rows) {
  if (kind != BackendKind::reference) return breed_with_simd(brood, children, rows);
  for (const std::uint32_t child : children) {
    for (int index = 0; index < octet_count(brood.hidden); ++index) *rows++ = brood.octet(child, index);
  }
}

void breed(BackendKind kind, const Brood& brood, std::uint32_t first, std::size_t count, Octet* rows) {
  std::array<std::uint32_t, 256> listed;
  for (std::size_t done = 0; done < count; done += listed.size()) {
    const auto children = std::span(listed).first(std::min(listed.size(), count - done));
    std::iota(children.begin(), children.end(), first + done);
    breed(kind, brood, children, rows + (done * octet_count(brood.hidden)));
  }
}

void cut_direct_links(std::int16_t* weights, int hidden) {
  for (const int sense : {kFood, kNoFood}) std::fill_n(&weights[(sense * unit_count(hidden)) + hidden], kOutputs, 0);
}

void unpack(const Octet* rows, int hidden, std::span<std::int16_t> weights) {
  for (std::size_t first = 0; first < weights.size(); first += weight_count(hidden), rows += octet_count(hidden)) {
    std::copy_n(weights_of(rows), weight_count(hidden), &weights[first]);
  }
}

}  // namespace evopulse::ant
