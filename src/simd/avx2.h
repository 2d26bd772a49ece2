/* AVX2, with FMA and BMI2. Include simd.h, not this. */
#ifndef TP_SIMD_AVX2_H
#define TP_SIMD_AVX2_H

#include <immintrin.h>

typedef __m256i native;
#define X86(op) _mm256_##op

INLINE __m128i load_half(const void *from) { return _mm_loadu_si128(from); }
INLINE __m128i load_quarter(const void *from) { return _mm_loadl_epi64(from); }
INLINE vu8 repeat_block(__m128i block) { return (vu8)_mm256_broadcastsi128_si256(block); }

INLINE vf32 join_blocks(const __m128 *blocks) { return _mm256_set_m128(blocks[1], blocks[0]); }

/* 128-bit blocks that are `step` bytes apart. */
INLINE vu8 load_blocks(const u8 *from, s64 step) {
    return (vu8)_mm256_set_m128i(load_half(from + step), load_half(from));
}
INLINE void store_blocks(u8 *to, s64 step, vu8 blocks) {
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128((native)blocks));
    _mm_storeu_si128((__m128i *)(to + step), _mm256_extracti128_si256((native)blocks, 1));
}

INLINE vu8 blend(vu8 mask, vu8 where_set, vu8 elsewhere) {
    return (vu8)_mm256_blendv_epi8((native)elsewhere, (native)where_set, (native)mask);
}

/* Packing works within blocks, and leaves the two vectors' pieces in turn. */
INLINE native order_packed(native packed) { return _mm256_permute4x64_epi64(packed, 0xd8); }

#include "simd/x86.h"

/* a < b. The compiler would invert the mask at once, though its next use can mostly do that for nothing. */
INLINE vu8 v_below_u8(vu8 a, vu8 b) {
    vu8 reaches = (vu8)(v_sub_saturated_u8(b, a) == 0);
    __asm__("" : "+x"(reaches));
    return ~reaches;
}

/* Each lane becomes the sum of itself and those before it. */
INLINE vu32 v_running_sums(vu32 lanes) {
    lanes += (vu32)((vu64)lanes << 32);
    lanes += (vu32)shuffle_in_blocks((vu8)lanes, EACH_BLOCK(-1, -1, -1, -1, -1, -1, -1, -1, 4, 5, 6, 7, 4, 5, 6, 7));
    return lanes + ((vu32)_mm256_permutevar8x32_epi32((native)lanes, (native)V_SPLAT(vu32, 3)) &
                    (vu32){0, 0, 0, 0, ~0U, ~0U, ~0U, ~0U});
}
INLINE vu32 v_repeat_last(vu32 lanes) {
    return (vu32)_mm256_permutevar8x32_epi32((native)lanes, (native)V_SPLAT(vu32, 7));
}

/* from[at], for places below 2 * V_WORDS. It reads that many. */
INLINE vu32 v_pick_words(const u32 *from, vs32 at) {
    return (vu32)_mm256_blendv_ps(_mm256_permutevar8x32_ps((vf32)v_load(from), (native)at),
                                  _mm256_permutevar8x32_ps((vf32)v_load(from + V_WORDS), (native)at), (vf32)(at << 28));
}

/* Between masks of bytes and bits. */
INLINE u64 v_bits(vu8 mask) { return (u32)_mm256_movemask_epi8((native)mask); }
INLINE bool v_any(vu8 mask) { return v_bits(mask) != 0; }
INLINE bool v_any_bit(vu8 bits) { return !_mm256_testz_si256((native)bits, (native)bits); }
INLINE vu8 v_from_bits(u64 bits) {
    const vu8 spread = shuffle_in_blocks((vu8)V_SPLAT(vu32, bits), (vu8)((vu64){0, 1, 2, 3} * 0x0101010101010101U));
    const vu8 own_bit = (vu8)V_SPLAT(vu64, 0x8040201008040201U);
    return (vu8)((spread & own_bit) == own_bit);
}

/* Narrowing stores: the low 8 or 16 bits of each lane. */
INLINE void v_store_s32_as_8(void *to, vs32 value) {
    const native low = (native)shuffle_in_blocks((vu8)value, (vu8)V_SPLAT(vu32, 0x0c080400));
    _mm_storel_epi64(to, _mm_unpacklo_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}
INLINE void v_store_s32_as_16(void *to, vs32 value) {
    const native low = (native)shuffle_in_blocks((vu8)value, (vu8)V_SPLAT(vu64, 0x0d0c090805040100));
    _mm_storeu_si128(to, _mm256_castsi256_si128(_mm256_permute4x64_epi64(low, 0x08)));
}

#endif
