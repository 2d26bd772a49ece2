/* The wrappers that AVX2 and AVX-512 share. Their headers define `native`, X86(op), and the moves of
 * 128-bit blocks that differ between them. */
#ifndef TP_SIMD_X86_H
#define TP_SIMD_X86_H

#define X86_BINARY(type, name, op) \
    INLINE type name(type a, type b) { return (type)X86(op)((native)a, (native)b); }

X86_BINARY(vu8, v_min_u8, min_epu8)
X86_BINARY(vu8, v_max_u8, max_epu8)
X86_BINARY(vu16, v_max_u16, max_epu16)
X86_BINARY(vu32, v_min_u32, min_epu32)
X86_BINARY(vu32, v_max_u32, max_epu32)
X86_BINARY(vu8, v_mean_u8, avg_epu8) /* Rounds up. */
X86_BINARY(vs16, v_min_s16, min_epi16)
X86_BINARY(vs16, v_max_s16, max_epi16)
X86_BINARY(vu8, v_add_saturated_u8, adds_epu8)
X86_BINARY(vu8, v_sub_saturated_u8, subs_epu8)
X86_BINARY(vu16, v_sub_saturated_u16, subs_epu16)
X86_BINARY(vu16, v_mul_high_u16, mulhi_epu16) /* (a * b) >> 16 */
X86_BINARY(vs16, v_mul_q15, mulhrs_epi16)     /* (a * b + 2^14) >> 15 */

INLINE vu8 v_absdiff_u8(vu8 a, vu8 b) { return v_sub_saturated_u8(a, b) | v_sub_saturated_u8(b, a); }

/* a > b ? a : b, and a < b ? a : b. So a NaN gives b. */
INLINE vf32 v_max_f32(vf32 a, vf32 b) { return X86(max_ps)(a, b); }
INLINE vf32 v_min_f32(vf32 a, vf32 b) { return X86(min_ps)(a, b); }

/* a * b + c, rounded once. */
INLINE vf32 v_fma(vf32 a, vf32 b, vf32 c) { return X86(fmadd_ps)(a, b, c); }

INLINE vf32 v_sqrt(vf32 value) { return X86(sqrt_ps)(value); }

/* Multiplies 16-bit lanes, and adds each two neighbouring products. */
INLINE vs32 v_dot_pairs(vs16 a, vs16 b) { return (vs32)X86(madd_epi16)((native)a, (native)b); }

/* The sum of each word's four bytes. */
INLINE vu32 v_sum_bytes(vu8 bytes) {
    return (vu32)v_dot_pairs((vs16)X86(maddubs_epi16)((native)bytes, (native)V_SPLAT(vu8, 1)), V_SPLAT(vs16, 1));
}

/* Joins two vectors into one of narrower lanes, with saturation. */
INLINE vs16 v_pack_s16(vs32 a, vs32 b) { return (vs16)order_packed(X86(packs_epi32)((native)a, (native)b)); }
INLINE vu16 v_pack_u16(vs32 a, vs32 b) { return (vu16)order_packed(X86(packus_epi32)((native)a, (native)b)); }
INLINE vs8 v_pack_s8(vs16 a, vs16 b) { return (vs8)order_packed(X86(packs_epi16)((native)a, (native)b)); }
INLINE vu8 v_pack_u8(vs16 a, vs16 b) { return (vu8)order_packed(X86(packus_epi16)((native)a, (native)b)); }

/* Rounds half to even. NaN, and what lies below the range, give a number that is not above 0. */
INLINE vs32 v_round(vf32 value) { return (vs32)X86(cvtps_epi32)(value); }

/* Widening loads: a vector of the wide type, from as many narrow values. */
INLINE vu16 v_load_u8_as_u16(const void *from) { return (vu16)X86(cvtepu8_epi16)(load_half(from)); }
INLINE vs32 v_load_u8_as_s32(const void *from) { return (vs32)X86(cvtepu8_epi32)(load_quarter(from)); }
INLINE vs32 v_load_s8_as_s32(const void *from) { return (vs32)X86(cvtepi8_epi32)(load_quarter(from)); }
INLINE vs32 v_load_u16_as_s32(const void *from) { return (vs32)X86(cvtepu16_epi32)(load_half(from)); }
INLINE vs32 v_load_s16_as_s32(const void *from) { return (vs32)X86(cvtepi16_epi32)(load_half(from)); }
INLINE vu64 v_load_u16_as_u64(const void *from) { return (vu64)X86(cvtepu16_epi64)(load_quarter(from)); }
INLINE vu64 v_load_u32_as_u64(const void *from) { return (vu64)X86(cvtepu32_epi64)(load_half(from)); }
INLINE vf64 v_load_f32_as_f64(const void *from) { return X86(cvtps_pd)((half_f32)load_half(from)); }

#define EACH_BLOCK(...) repeat_block(_mm_setr_epi8(__VA_ARGS__))

INLINE vu8 shuffle_in_blocks(vu8 bytes, vu8 order) { return (vu8)X86(shuffle_epi8)((native)bytes, (native)order); }

/* Of 48 interleaved bytes in three blocks, each channel has every place of a block exactly once. So one
 * choice between the blocks and one shuffle gather it. */
INLINE vu8 choose_by_thirds(vu8 first, vu8 second, vu8 third) {
    const vu8 at_second = EACH_BLOCK(0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0);
    const vu8 at_third = EACH_BLOCK(0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0, 0, -1, 0);
    return blend(at_third, third, blend(at_second, second, first));
}

/* Splits V_BYTES pixels into their channels, and joins them again. v_load4 drops the fourth. */
INLINE void v_load3(const u8 *from, vu8 *planes) {
    const vu8 a = load_blocks(from, 48), b = load_blocks(from + 16, 48), c = load_blocks(from + 32, 48);
    const vu8 order = EACH_BLOCK(0, 3, 6, 9, 12, 15, 2, 5, 8, 11, 14, 1, 4, 7, 10, 13);
    planes[0] = shuffle_in_blocks(choose_by_thirds(a, c, b), order);
    planes[1] = shuffle_in_blocks(choose_by_thirds(b, a, c), order + 1);
    planes[2] = shuffle_in_blocks(choose_by_thirds(c, b, a), order + 2);
}

INLINE void v_store3(u8 *to, const vu8 *planes) {
    const vu8 order = EACH_BLOCK(0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5);
    const vu8 a = shuffle_in_blocks(planes[0], order), b = shuffle_in_blocks(planes[1], order + 5),
              c = shuffle_in_blocks(planes[2], order + 10);
    store_blocks(to, 48, choose_by_thirds(a, b, c));
    store_blocks(to + 16, 48, choose_by_thirds(b, c, a));
    store_blocks(to + 32, 48, choose_by_thirds(c, a, b));
}

/* from[at] and from[at + 1]. Plain loads of both at once beat the gather instructions, above all on AMD. */
INLINE void v_gather_pairs(const float *from, vs32 at, vf32 *pair) {
    s32 places[V_WORDS];
    v_store(places, (vu8)at);
    __asm__("" : "+m"(places)); /* Loads are cheaper than the extractions that the compiler would make of them. */
    __m128 blocks[2][V_WORDS / 4];
    UNROLL
    for (int i = 0; i < V_WORDS; i += 2)
        blocks[i / 2 % 2][i / 4] = _mm_loadh_pi((__m128)_mm_loadl_epi64((const void *)(from + places[i])),
                                                (const void *)(from + places[i + 1]));
    const vf32 low = join_blocks(blocks[0]), high = join_blocks(blocks[1]);
    pair[0] = X86(shuffle_ps)(low, high, 0x88);
    pair[1] = X86(shuffle_ps)(low, high, 0xdd);
}

/* Moves the low bits, in order, to the set bits of `places`. */
INLINE u64 v_spread_bits(u64 bits, u64 places) { return _pdep_u64(bits, places); }

/* For work on rows of eight floats, whatever the width of a vector. */
#define V_FMA_EIGHT _mm256_fmadd_ps

/* The sums of four such rows, each as ((0 + 1) + (2 + 3)) + ((4 + 5) + (6 + 7)). */
INLINE void v_add_eights(const void *rows, float *totals) {
    const __m256 *row = rows;
    const __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(row[0], row[1]), _mm256_hadd_ps(row[2], row[3]));
    _mm_storeu_ps(totals, _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1));
}

/* Transposes 4x4 words within each block. */
INLINE void transpose_in_blocks(vu8 *rows) {
    const native low01 = X86(unpacklo_epi32)((native)rows[0], (native)rows[1]);
    const native high01 = X86(unpackhi_epi32)((native)rows[0], (native)rows[1]);
    const native low23 = X86(unpacklo_epi32)((native)rows[2], (native)rows[3]);
    const native high23 = X86(unpackhi_epi32)((native)rows[2], (native)rows[3]);
    rows[0] = (vu8)X86(unpacklo_epi64)(low01, low23);
    rows[1] = (vu8)X86(unpackhi_epi64)(low01, low23);
    rows[2] = (vu8)X86(unpacklo_epi64)(high01, high23);
    rows[3] = (vu8)X86(unpackhi_epi64)(high01, high23);
}

INLINE vu8 transpose_bytes_in_blocks(vu8 bytes) {
    return shuffle_in_blocks(bytes, EACH_BLOCK(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
}

INLINE void v_load4(const u8 *from, vu8 *planes) {
    vu8 rows[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = transpose_bytes_in_blocks(load_blocks(from + 16 * i, 64));
    transpose_in_blocks(rows);
    memcpy(planes, rows, 3 * sizeof *rows);
}

INLINE void v_store4(u8 *to, const vu8 *planes, vu8 fourth) {
    vu8 rows[] = {planes[0], planes[1], planes[2], fourth};
    transpose_in_blocks(rows);
    UNROLL
    for (int i = 0; i < 4; i++)
        store_blocks(to + 16 * i, 64, transpose_bytes_in_blocks(rows[i]));
}

/* Transposes V_WORDS x V_WORDS words, whose rows are `stride` bytes apart, into `columns`. */
INLINE void v_load_transposed(const void *from, s64 stride, vu8 *columns) {
    UNROLL
    for (int x = 0; x < V_WORDS; x += 4) {
        UNROLL
        for (int y = 0; y < 4; y++)
            columns[x + y] = load_blocks((const u8 *)from + y * stride + 4 * x, 4 * stride);
        transpose_in_blocks(columns + x);
    }
}

#endif
