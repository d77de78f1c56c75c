#include "kernels/ant/cpu/simd_breeding.hpp"

#include <array>
#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/ant/cpu/simd_breeding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace evopulse::ant::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

void breed_rows(const Brood& brood, std::span<const std::uint32_t> children, Octet* rows) {
  breed(BackendKind::reference, brood, children, rows);
}

#else

constexpr hn::ScalableTag<std::uint64_t> kWide;
constexpr hn::ScalableTag<std::uint32_t> kNarrow;
using Wide = hn::Vec<decltype(kWide)>;

HWY_INLINE Wide low_product(Wide value, std::uint32_t factor) {
  return hn::MulEven(hn::BitCast(kNarrow, value), hn::Set(kNarrow, factor));
}

HWY_INLINE Wide join_low_halves(Wide low, Wide high) {
  return hn::BitCast(kWide, hn::OddEven(hn::BitCast(kNarrow, hn::ShiftLeft<32>(high)), hn::BitCast(kNarrow, low)));
}

// `random_block` in every lane. Each word lies in the low half of a 64-bit lane, where a product needs no shuffle.
HWY_INLINE void store_random_blocks(const Brood& brood, Wide children, Wide indices, Octet* blocks) {
  Wide a = children;
  Wide b = hn::Set(kWide, brood.generation);
  Wide c = indices;
  Wide d = hn::Zero(kWide);
  auto low_key = hn::Set(kWide, brood.lineage.key);
  auto high_key = hn::ShiftRight<32>(low_key);
  for (int round = 0; round < 10; ++round) {
    const Wide first = low_product(a, PHILOX_M4x32_0);
    const Wide second = low_product(c, PHILOX_M4x32_1);
    a = hn::Xor(hn::ShiftRight<32>(second), hn::Xor(b, low_key));
    c = hn::Xor(hn::ShiftRight<32>(first), hn::Xor(d, high_key));
    b = second;
    d = first;
    low_key = hn::Add(low_key, hn::Set(kWide, PHILOX_W32_0));
    high_key = hn::Add(high_key, hn::Set(kWide, PHILOX_W32_1));
  }
  hn::StoreInterleaved2(join_low_halves(a, b), join_low_halves(c, d), kWide, reinterpret_cast<std::uint64_t*>(blocks));
}

// `mutate` on a whole row.
HWY_INLINE void mutate_row(const Octet* parent, const Octet* bits, int octets, int spread, Octet* row) {
  constexpr hn::Full128<std::int16_t> kSigned;
  constexpr hn::Full128<std::uint16_t> kUnsigned;
  for (int index = 0; index < octets; ++index) {
    const auto draws = hn::BitCast(kUnsigned, hn::Load(kSigned, bits[index].weights));
    const auto raised = hn::BitCast(kSigned, hn::MulHigh(draws, hn::Set(kUnsigned, (2 * spread) + 1)));
    auto sum = hn::Sub(raised, hn::Set(kSigned, spread));
    if (parent != nullptr) sum = hn::Add(sum, hn::Load(kSigned, parent[index].weights));
    hn::Store(hn::Clamp(sum, hn::Set(kSigned, -kOne), hn::Set(kSigned, kOne)), kSigned, row[index].weights);
  }
}

void breed_rows(const Brood& original, std::span<const std::uint32_t> children, Octet* rows) {
  constexpr int kRoom = round_up(octet_count(kMostHidden), 64);
  const Brood brood = original;  // a copy, which the stores below cannot alias
  const int octets = octet_count(brood.hidden);
  HWY_ALIGN std::array<std::uint64_t, kRoom> owners{};
  HWY_ALIGN std::array<std::uint64_t, kRoom> indices{};
  HWY_ALIGN std::array<Octet, kRoom> bits;
  const std::size_t most = std::min<std::size_t>(kRoom / octets, children.size());
  for (std::size_t ant = 0; ant < most; ++ant) std::iota(&indices[ant * octets], &indices[ant * octets] + octets, 0);

  while (!children.empty()) {
    const auto some = children.first(std::min(most, children.size()));
    for (std::size_t ant = 0; ant < some.size(); ++ant) std::fill_n(&owners[ant * octets], octets, some[ant]);
    for (std::size_t at = 0; at < some.size() * octets; at += hn::Lanes(kWide)) {
      store_random_blocks(brood, hn::Load(kWide, &owners[at]), hn::Load(kWide, &indices[at]), &bits[at]);
    }
    for (std::size_t ant = 0; ant < some.size(); ++ant, rows += octets) {
      mutate_row(brood.parent_row(some[ant]), &bits[ant * octets], octets, brood.spread(), rows);
      if (!brood.lineage.direct_links) cut_direct_links(weights_of(rows), brood.hidden);
    }
    children = children.subspan(some.size());
  }
}

#endif

// One long loop, which the compiler vectorises for each target. The ants then move apart to make room for padding.
template <class Weight>
bool pack_rows(std::span<const Weight> weights, int hidden, Octet* rows) {
  std::int16_t* HWY_RESTRICT packed = weights_of(rows);
  std::uint16_t faults = 0;
  for (std::size_t at = 0; at < weights.size(); ++at) {
    faults |= !is_weight(weights[at]);
    packed[at] = to_1024ths(weights[at]);
  }
  const std::size_t size = weight_count(hidden);
  const std::size_t padded = octet_count(hidden) * kOctet;
  for (std::size_t ant = weights.size() / size; size != padded && ant-- > 0;) {
    std::memmove(packed + (ant * padded), packed + (ant * size), size * sizeof(std::int16_t));
    std::fill(packed + (ant * padded) + size, packed + ((ant + 1) * padded), 0);
  }
  return faults == 0;
}

bool pack_int16(std::span<const std::int16_t> from, int hidden, Octet* to) { return pack_rows(from, hidden, to); }
bool pack_float(std::span<const float> from, int hidden, Octet* to) { return pack_rows(from, hidden, to); }
bool pack_double(std::span<const double> from, int hidden, Octet* to) { return pack_rows(from, hidden, to); }

}  // namespace evopulse::ant::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace evopulse::ant {

HWY_EXPORT(breed_rows);
HWY_EXPORT(pack_int16);
HWY_EXPORT(pack_float);
HWY_EXPORT(pack_double);

void breed_with_simd(const Brood& brood, std::span<const std::uint32_t> children, Octet* rows) {
  HWY_DYNAMIC_DISPATCH(breed_rows)(brood, children, rows);
}

bool pack(std::span<const std::int16_t> weights, int hidden, Octet* rows) {
  return HWY_DYNAMIC_DISPATCH(pack_int16)(weights, hidden, rows);
}

bool pack(std::span<const float> weights, int hidden, Octet* rows) {
  return HWY_DYNAMIC_DISPATCH(pack_float)(weights, hidden, rows);
}

bool pack(std::span<const double> weights, int hidden, Octet* rows) {
  return HWY_DYNAMIC_DISPATCH(pack_double)(weights, hidden, rows);
}

}  // namespace evopulse::ant
#endif
