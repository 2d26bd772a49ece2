/* NEON on 64-bit Arm. x86.h and avx2.h say what each wrapper does. Include simd.h, not this. */
#ifndef TP_SIMD_NEON_H
#define TP_SIMD_NEON_H

#include <arm_neon.h>

#define NEON_BINARY(type, name, native, op) \
    INLINE type name(type a, type b) { return (type)op((native)a, (native)b); }

NEON_BINARY(vu8, v_min_u8, uint8x16_t, vminq_u8)
NEON_BINARY(vu8, v_max_u8, uint8x16_t, vmaxq_u8)
NEON_BINARY(vu16, v_max_u16, uint16x8_t, vmaxq_u16)
NEON_BINARY(vu8, v_mean_u8, uint8x16_t, vrhaddq_u8)
NEON_BINARY(vu32, v_min_u32, uint32x4_t, vminq_u32)
NEON_BINARY(vu32, v_max_u32, uint32x4_t, vmaxq_u32)
NEON_BINARY(vu16, v_sub_saturated_u16, uint16x8_t, vqsubq_u16)
NEON_BINARY(vs16, v_min_s16, int16x8_t, vminq_s16)
NEON_BINARY(vs16, v_max_s16, int16x8_t, vmaxq_s16)
NEON_BINARY(vu8, v_add_saturated_u8, uint8x16_t, vqaddq_u8)
NEON_BINARY(vu8, v_sub_saturated_u8, uint8x16_t, vqsubq_u8)
NEON_BINARY(vs16, v_mul_q15, int16x8_t, vqrdmulhq_s16)
NEON_BINARY(vu8, v_absdiff_u8, uint8x16_t, vabdq_u8)

/* NEON's own minimum and maximum treat NaN and -0.0 differently. */
INLINE vf32 v_max_f32(vf32 a, vf32 b) { return (vf32)vbslq_f32((uint32x4_t)(a > b), (float32x4_t)a, (float32x4_t)b); }
INLINE vf32 v_min_f32(vf32 a, vf32 b) { return (vf32)vbslq_f32((uint32x4_t)(a < b), (float32x4_t)a, (float32x4_t)b); }

INLINE vf32 v_fma(vf32 a, vf32 b, vf32 c) { return (vf32)vfmaq_f32((float32x4_t)c, (float32x4_t)a, (float32x4_t)b); }

INLINE vf32 v_sqrt(vf32 value) { return (vf32)vsqrtq_f32((float32x4_t)value); }

INLINE vu8 v_below_u8(vu8 a, vu8 b) { return (vu8)(a < b); }
INLINE vu32 v_sum_bytes(vu8 bytes) { return (vu32)vpaddlq_u16(vpaddlq_u8((uint8x16_t)bytes)); }

INLINE vs32 v_dot_pairs(vs16 a, vs16 b) {
    const int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (vs32)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

INLINE void v_gather_pairs(const float *from, vs32 at, vf32 *pair) {
    const float32x4_t low = vcombine_f32(vld1_f32(from + at[0]), vld1_f32(from + at[1]));
    const float32x4_t high = vcombine_f32(vld1_f32(from + at[2]), vld1_f32(from + at[3]));
    pair[0] = (vf32)vuzp1q_f32(low, high);
    pair[1] = (vf32)vuzp2q_f32(low, high);
}

INLINE vu32 v_pick_words(const u32 *from, vs32 at) {
    return (vu32)vqtbl2q_u8(vld1q_u8_x2((const u8 *)from), (uint8x16_t)((vu32)at * 0x04040404U + 0x03020100U));
}

INLINE u64 v_spread_bits(u64 bits, u64 places) {
    u64 spread = 0;
    for (; bits; bits >>= 1, places &= places - 1)
        spread |= bits & 1 ? places & -places : 0;
    return spread;
}

#define V_FMA_EIGHT v_fma

INLINE void v_add_eights(const void *rows, float *totals) {
    const float32x4_t *half = rows;
    const float32x4_t first = vpaddq_f32(vpaddq_f32(half[0], half[1]), vpaddq_f32(half[2], half[3]));
    vst1q_f32(totals, vpaddq_f32(first, vpaddq_f32(vpaddq_f32(half[4], half[5]), vpaddq_f32(half[6], half[7]))));
}

INLINE vu16 v_mul_high_u16(vu16 a, vu16 b) {
    const uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    return (vu16)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b));
}

INLINE vs16 v_pack_s16(vs32 a, vs32 b) { return (vs16)vqmovn_high_s32(vqmovn_s32((int32x4_t)a), (int32x4_t)b); }
INLINE vu16 v_pack_u16(vs32 a, vs32 b) { return (vu16)vqmovun_high_s32(vqmovun_s32((int32x4_t)a), (int32x4_t)b); }
INLINE vs8 v_pack_s8(vs16 a, vs16 b) { return (vs8)vqmovn_high_s16(vqmovn_s16((int16x8_t)a), (int16x8_t)b); }
INLINE vu8 v_pack_u8(vs16 a, vs16 b) { return (vu8)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b); }

INLINE vu32 v_running_sums(vu32 lanes) {
    lanes += (vu32)vextq_u32(vdupq_n_u32(0), (uint32x4_t)lanes, 3);
    return lanes + (vu32)vextq_u32(vdupq_n_u32(0), (uint32x4_t)lanes, 2);
}
INLINE vu32 v_repeat_last(vu32 lanes) { return V_SPLAT(vu32, lanes[3]); }

INLINE vs32 v_round(vf32 value) { return (vs32)vcvtnq_s32_f32((float32x4_t)value); }

INLINE uint8x8_t load_quarter(const void *from) {
    u32 word;
    memcpy(&word, from, sizeof word);
    return vcreate_u8(word);
}

INLINE vu16 v_load_u8_as_u16(const void *from) { return (vu16)vmovl_u8(vld1_u8(from)); }
INLINE vs32 v_load_u8_as_s32(const void *from) { return (vs32)vmovl_u16(vget_low_u16(vmovl_u8(load_quarter(from)))); }
INLINE vs32 v_load_s8_as_s32(const void *from) {
    return (vs32)vmovl_s16(vget_low_s16(vmovl_s8(vreinterpret_s8_u8(load_quarter(from)))));
}
INLINE vs32 v_load_u16_as_s32(const void *from) { return (vs32)vmovl_u16(vreinterpret_u16_u8(vld1_u8(from))); }
INLINE vs32 v_load_s16_as_s32(const void *from) { return (vs32)vmovl_s16(vreinterpret_s16_u8(vld1_u8(from))); }
INLINE vu64 v_load_u16_as_u64(const void *from) {
    return (vu64)vmovl_u32(vget_low_u32(vmovl_u16(vreinterpret_u16_u8(load_quarter(from)))));
}
INLINE vu64 v_load_u32_as_u64(const void *from) { return (vu64)vmovl_u32(vreinterpret_u32_u8(vld1_u8(from))); }
INLINE vf64 v_load_f32_as_f64(const void *from) { return (vf64)vcvt_f64_f32(vreinterpret_f32_u8(vld1_u8(from))); }

INLINE void v_store_s32_as_8(void *to, vs32 value) {
    const int16x4_t half = vmovn_s32((int32x4_t)value);
    const int8x8_t bytes = vmovn_s16(vcombine_s16(half, half));
    memcpy(to, &bytes, 4);
}
INLINE void v_store_s32_as_16(void *to, vs32 value) { vst1_u8(to, vreinterpret_u8_s16(vmovn_s32((int32x4_t)value))); }

INLINE void v_load3(const u8 *from, vu8 *planes) {
    const uint8x16x3_t loaded = vld3q_u8(from);
    for (int c = 0; c < 3; c++)
        planes[c] = (vu8)loaded.val[c];
}
INLINE void v_load4(const u8 *from, vu8 *planes) {
    const uint8x16x4_t loaded = vld4q_u8(from);
    for (int c = 0; c < 3; c++)
        planes[c] = (vu8)loaded.val[c];
}
INLINE void v_store3(u8 *to, const vu8 *planes) {
    const uint8x16x3_t all = {{(uint8x16_t)planes[0], (uint8x16_t)planes[1], (uint8x16_t)planes[2]}};
    vst3q_u8(to, all);
}
INLINE void v_store4(u8 *to, const vu8 *planes, vu8 fourth) {
    const uint8x16x4_t all = {
        {(uint8x16_t)planes[0], (uint8x16_t)planes[1], (uint8x16_t)planes[2], (uint8x16_t)fourth}};
    vst4q_u8(to, all);
}

INLINE void v_load_transposed(const void *from, s64 stride, vu8 *columns) {
    uint32x4_t rows[4];
    for (int y = 0; y < 4; y++)
        rows[y] = (uint32x4_t)v_load((const u8 *)from + y * stride);
    const uint32x4x2_t even = vzipq_u32(rows[0], rows[2]), odd = vzipq_u32(rows[1], rows[3]);
    for (int half = 0; half < 2; half++) {
        columns[2 * half] = (vu8)vzip1q_u32(even.val[half], odd.val[half]);
        columns[2 * half + 1] = (vu8)vzip2q_u32(even.val[half], odd.val[half]);
    }
}

INLINE vu8 own_bits(void) { return (vu8)V_SPLAT(vu64, 0x8040201008040201U); }

INLINE u64 v_bits(vu8 mask) {
    const uint8x16_t bits = (uint8x16_t)(mask & own_bits());
    return vaddv_u8(vget_low_u8(bits)) | (u64)vaddv_u8(vget_high_u8(bits)) << 8;
}
INLINE bool v_any(vu8 mask) { return vmaxvq_u32((uint32x4_t)mask) != 0; }
INLINE bool v_any_bit(vu8 bits) { return v_any(bits); }
INLINE vu8 v_from_bits(u64 bits) {
    return (vu8)vtstq_u8(vcombine_u8(vdup_n_u8((u8)bits), vdup_n_u8((u8)(bits >> 8))), (uint8x16_t)own_bits());
}

#endif
