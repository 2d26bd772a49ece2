/* AVX-512 F, BW, DQ and VL, as in every server since Skylake. Include simd.h, not this. */
#ifndef TP_SIMD_AVX512_H
#define TP_SIMD_AVX512_H

#include <immintrin.h>

typedef __m512i native;
#define X86(op) _mm512_##op

INLINE __m256i load_half(const void *from) { return _mm256_loadu_si256(from); }
INLINE __m128i load_quarter(const void *from) { return _mm_loadu_si128(from); }
INLINE vu8 repeat_block(__m128i block) { return (vu8)_mm512_broadcast_i32x4(block); }

INLINE vf32 join_blocks(const __m128 *blocks) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(blocks[1], blocks[0])),
                              _mm256_set_m128(blocks[3], blocks[2]), 1);
}

/* 128-bit blocks that are `step` bytes apart. */
INLINE vu8 load_blocks(const u8 *from, s64 step) {
    native blocks = _mm512_castsi128_si512(load_quarter(from));
    blocks = _mm512_inserti32x4(blocks, load_quarter(from + step), 1);
    blocks = _mm512_inserti32x4(blocks, load_quarter(from + 2 * step), 2);
    return (vu8)_mm512_inserti32x4(blocks, load_quarter(from + 3 * step), 3);
}
INLINE void store_blocks(u8 *to, s64 step, vu8 blocks) {
    _mm_storeu_si128((__m128i *)to, _mm512_castsi512_si128((native)blocks));
    _mm_storeu_si128((__m128i *)(to + step), _mm512_extracti32x4_epi32((native)blocks, 1));
    _mm_storeu_si128((__m128i *)(to + 2 * step), _mm512_extracti32x4_epi32((native)blocks, 2));
    _mm_storeu_si128((__m128i *)(to + 3 * step), _mm512_extracti32x4_epi32((native)blocks, 3));
}

INLINE vu8 blend(vu8 mask, vu8 where_set, vu8 elsewhere) { return (where_set & mask) | (elsewhere & ~mask); }

/* Packing works within blocks, and leaves the two vectors' pieces in turn. */
INLINE native order_packed(native packed) {
    return _mm512_permutexvar_epi64((native)(vu64){0, 2, 4, 6, 1, 3, 5, 7}, packed);
}

#include "simd/x86.h"

INLINE vu8 v_below_u8(vu8 a, vu8 b) { return (vu8)(a < b); }

INLINE vu32 v_running_sums(vu32 lanes) {
    lanes += (vu32)_mm512_alignr_epi32((native)lanes, (native){0}, 15);
    lanes += (vu32)_mm512_alignr_epi32((native)lanes, (native){0}, 14);
    lanes += (vu32)_mm512_alignr_epi32((native)lanes, (native){0}, 12);
    return lanes + (vu32)_mm512_alignr_epi32((native)lanes, (native){0}, 8);
}
INLINE vu32 v_repeat_last(vu32 lanes) {
    return (vu32)_mm512_permutexvar_epi32((native)V_SPLAT(vu32, 15), (native)lanes);
}

INLINE vu32 v_pick_words(const u32 *from, vs32 at) {
    return (vu32)_mm512_permutex2var_epi32((native)v_load(from), (native)at, (native)v_load(from + V_WORDS));
}

/* Between masks of bytes and bits. */
INLINE u64 v_bits(vu8 mask) { return _mm512_movepi8_mask((native)mask); }
INLINE bool v_any(vu8 mask) { return v_bits(mask) != 0; }
INLINE bool v_any_bit(vu8 bits) { return _mm512_test_epi32_mask((native)bits, (native)bits) != 0; }
INLINE vu8 v_from_bits(u64 bits) { return (vu8)_mm512_movm_epi8(bits); }

/* Narrowing stores: the low 8 or 16 bits of each lane. */
INLINE void v_store_s32_as_8(void *to, vs32 value) { _mm_storeu_si128(to, _mm512_cvtepi32_epi8((native)value)); }
INLINE void v_store_s32_as_16(void *to, vs32 value) { _mm256_storeu_si256(to, _mm512_cvtepi32_epi16((native)value)); }

#endif
