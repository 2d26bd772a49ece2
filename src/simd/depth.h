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

#endif
