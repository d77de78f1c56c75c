// A masked add of 16-bit lanes, which AVX-512 takes in one instruction. Read once for each SIMD target, inside its
// namespace, by files that are compiled alone.

template <class Mask, class Vector>
HWY_INLINE Vector add_if(Mask mask, Vector sum, Vector term) {
  static_assert(sizeof(hn::TFromV<Vector>) == 2);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Vector{_mm512_mask_add_epi16(sum.raw, mask.raw, sum.raw, term.raw)};
#else
  return hn::Add(sum, hn::IfThenElseZero(mask, term));
#endif
}
