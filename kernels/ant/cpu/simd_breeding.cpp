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

// Octets to mutate, each with the counters of its random block. The rounds of Philox wait on each other, so several
// vectors of them go together.
struct Worklist {
  static constexpr int kVectors = 4;
  static constexpr int kStride = kVectors * hn::MaxLanes(kWide);
  static constexpr int kRoom = round_up(octet_count(kMostHidden), kStride);

  HWY_ALIGN std::array<Octet, kRoom> octets;
  HWY_ALIGN std::array<std::uint64_t, kRoom> children;
  HWY_ALIGN std::array<std::uint64_t, kRoom> indices;
};

// `random_block` for kStride octets. Each word lies in the low half of a 64-bit lane, where a product needs no shuffle.
HWY_INLINE void draw_blocks(const Brood& brood, const Worklist& work, std::size_t first, std::uint64_t* blocks) {
  constexpr std::size_t kLanes = hn::MaxLanes(kWide);
  struct {
    Wide a, b, c, d;
  } words[Worklist::kVectors];
  for (int at = 0; at < Worklist::kVectors; ++at) {
    words[at] = {hn::Load(kWide, &work.children[first + (at * kLanes)]), hn::Set(kWide, brood.generation),
                 hn::Load(kWide, &work.indices[first + (at * kLanes)]), hn::Zero(kWide)};
  }
  for (std::uint64_t round = 0; round < 10; ++round) {
    const Wide low_key = hn::Set(kWide, brood.lineage.key + (round * PHILOX_W32_0));
    const Wide high_key = hn::Set(kWide, (brood.lineage.key >> 32U) + (round * PHILOX_W32_1));
    for (auto& [a, b, c, d] : words) {
      const Wide from_a = low_product(a, PHILOX_M4x32_0);
      const Wide from_c = low_product(c, PHILOX_M4x32_1);
      a = hn::Xor(hn::ShiftRight<32>(from_c), hn::Xor(b, low_key));
      c = hn::Xor(hn::ShiftRight<32>(from_a), hn::Xor(d, high_key));
      b = from_c;
      d = from_a;
    }
  }
  for (const auto& [a, b, c, d] : words) {
    hn::StoreInterleaved2(join_low_halves(a, b), join_low_halves(c, d), kWide, blocks);
    blocks += 2 * kLanes;
  }
}

// `mutate` for kStride octets.
HWY_INLINE void mutate_octets(const std::uint64_t* blocks, int spread, std::int16_t* weights) {
  constexpr hn::ScalableTag<std::int16_t> kSigned;
  constexpr hn::ScalableTag<std::uint16_t> kUnsigned;
  for (int at = 0; at < Worklist::kStride * kOctet; at += hn::Lanes(kSigned), blocks += hn::Lanes(kWide)) {
    const auto draws = hn::BitCast(kUnsigned, hn::Load(kWide, blocks));
    const auto raised = hn::BitCast(kSigned, hn::MulHigh(draws, hn::Set(kUnsigned, (2 * spread) + 1)));
    const auto sum = hn::Add(hn::Load(kSigned, weights + at), hn::Sub(raised, hn::Set(kSigned, spread)));
    hn::Store(hn::Clamp(sum, hn::Set(kSigned, -kOne), hn::Set(kSigned, kOne)), kSigned, weights + at);
  }
}

void breed_rows(const Brood& original, std::span<const std::uint32_t> children, Octet* rows) {
  const Brood brood = original;  // a copy, which the stores below cannot alias
  const int octets = octet_count(brood.hidden);
  Worklist work;
  for (std::size_t done = 0; done < children.size();) {
    int count = 0;
    for (; done < children.size() && count + octets <= Worklist::kRoom; ++done) {
      const Octet* parent = brood.parent_row(children[done]);
      for (int index = 0; index < octets; ++index, ++count) {
        work.octets[count] = parent != nullptr ? parent[index] : Octet{};
        work.children[count] = children[done];
        work.indices[count] = index;
      }
    }
    for (int spare = count; spare % Worklist::kStride != 0; ++spare) {
      work.octets[spare] = {};
      work.children[spare] = work.indices[spare] = 0;
    }
    for (int first = 0; first < count; first += Worklist::kStride) {
      HWY_ALIGN std::uint64_t blocks[2 * Worklist::kStride];
      draw_blocks(brood, work, first, blocks);
      mutate_octets(blocks, brood.spread(), weights_of(&work.octets[first]));
    }
    for (int first = 0; first < count && !brood.lineage.direct_links; first += octets) {
      cut_direct_links(weights_of(&work.octets[first]), brood.hidden);
    }
    rows = std::copy_n(work.octets.begin(), count, rows);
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
