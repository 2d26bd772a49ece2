/* core/depth.h's loads and stores, for V_WORDS values at a time. */
#ifndef TP_SIMD_DEPTH_H
#define TP_SIMD_DEPTH_H

#include "core/depth.h"
#include "simd/simd.h"

/* For the 8-bit and 16-bit depths, and s32. */
INLINE vs32 v_load_integers(const u8 *from, int depth) {
    switch (depth) {
    case TRIPOD_U8: return v_load_u8_as_s32(from);
    case TRIPOD_S8: return v_load_s8_as_s32(from);
    case TRIPOD_U16: return v_load_u16_as_s32(from);
    case TRIPOD_S16: return v_load_s16_as_s32(from);
    default: return (vs32)v_load(from);
    }
}

/* Stores the low bits of each lane. */
INLINE void v_store_integers(u8 *to, vs32 value, int depth) {
    if (tp_depth_bytes(depth) == 1)
        v_store_s32_as_8(to, value);
    else if (tp_depth_bytes(depth) == 2)
        v_store_s32_as_16(to, value);
    else
        v_store(to, (vu8)value);
}

INLINE vf32 v_load_narrow(const u8 *from, int depth) {
    return depth == TRIPOD_F32 ? (vf32)v_load(from) : __builtin_convertvector(v_load_integers(from, depth), vf32);
}

INLINE vs32 v_narrow_bits(vf32 value, int depth) {
    const vs32 is_number = V_IS_NUMBER(value);
    if (depth == TRIPOD_F32)
        return (vs32)v_select((vu8)is_number, (vu8)value, (vu8)V_SPLAT(vu32, TP_NAN_BITS));
    /* The maximum turns NaN into the lowest value, which for unsigned depths is the 0 that we want. */
    if (tp_lowest(depth) < 0)
        value = (vf32)((vs32)value & is_number);
    return v_round(v_min_f32(v_max_f32(value, V_SPLAT(vf32, tp_lowest(depth))), V_SPLAT(vf32, tp_highest(depth))));
}

/* `left` is the values that remain in the row. */
INLINE void v_store_narrow(u8 *to, s64 left, vf32 value, int depth) {
    const int bytes = tp_depth_bytes(depth);
    v_tail tail;
    v_store_integers(v_writable(to, left * bytes, V_WORDS * bytes, &tail), v_narrow_bits(value, depth), depth);
    v_written(to, left * bytes, V_WORDS * bytes, &tail);
}

/* A "group" is four vectors of floats: V_BYTES values, so that even bytes fill a vector. */
INLINE void v_load_group(const u8 *row, s64 first, s64 end, int depth, vf32 *values) {
    const int bytes = tp_depth_bytes(depth);
    const u8 *from = row + first * bytes;
    v_tail tail;
    v_prefetch_ahead(from, V_BYTES * bytes);
    from = v_readable(from, (end - first) * bytes, V_BYTES * bytes, &tail);
    UNROLL
    for (int i = 0; i < 4; i++)
        values[i] = v_load_narrow(from + i * V_WORDS * bytes, depth);
}

/* Rounds values that packing will saturate. */
INLINE vs32 round_for_packing(vf32 value, int depth) {
    if (tp_lowest(depth) < 0)
        value = (vf32)((vs32)value & V_IS_NUMBER(value));
    return v_round(v_min_f32(V_SPLAT(vf32, 65536), value));
}

INLINE void v_store_group(u8 *row, s64 first, s64 end, int depth, const vf32 *values) {
    const int bytes = tp_depth_bytes(depth);
    v_tail tail;
    u8 *to = v_writable(row + first * bytes, (end - first) * bytes, V_BYTES * bytes, &tail);
    vs16 halves[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        const vs32 a = round_for_packing(values[2 * i], depth), b = round_for_packing(values[2 * i + 1], depth);
        halves[i] = depth == TRIPOD_U16 ? (vs16)v_pack_u16(a, b) : v_pack_s16(a, b);
    }
    UNROLL
    for (int i = 0; i < bytes; i++)
        v_store(to + i * V_BYTES, bytes == 4           ? (vu8)v_narrow_bits(values[i], depth)
                                  : bytes == 2         ? (vu8)halves[i]
                                  : depth == TRIPOD_S8 ? (vu8)v_pack_s8(halves[0], halves[1])
                                                       : v_pack_u8(halves[0], halves[1]));
    v_written(row + first * bytes, (end - first) * bytes, V_BYTES * bytes, &tail);
}

#endif
