/* Reading and writing values of a depth that is known only at run time, on the host and on the GPU. */
#ifndef TP_DEPTH_H
#define TP_DEPTH_H

#include "core/portable.h"

#ifdef TP_HOST
#include <tripod/core.h>
#else
/* The public header is not for GPU compilers. The checker fails if these ever differ from it. */
enum {
    TRIPOD_U8,
    TRIPOD_S8,
    TRIPOD_U16,
    TRIPOD_S16,
    TRIPOD_S32,
    TRIPOD_F32,
    TRIPOD_F64,
    TRIPOD_U32,
    TRIPOD_S64,
    TRIPOD_U64
};
#endif

INLINE int tp_depth_bytes(int depth) {
    return depth <= TRIPOD_S8 ? 1 : depth <= TRIPOD_S16 ? 2 : depth == TRIPOD_F64 || depth >= TRIPOD_S64 ? 8 : 4;
}

INLINE bool tp_is_floating(int depth) { return depth == TRIPOD_F32 || depth == TRIPOD_F64; }

/* The sign bit of a signed integer depth, or else 0. */
INLINE u64 tp_sign_bit(int depth) {
    const bool is_signed = depth == TRIPOD_S8 || depth == TRIPOD_S16 || depth == TRIPOD_S32 || depth == TRIPOD_S64;
    return (u64)is_signed << (8 * tp_depth_bytes(depth) - 1);
}

INLINE u64 tp_all_bits(int bytes) { return ~(u64)0 >> (64 - 8 * bytes); }

INLINE u64 tp_load_bits(GLOBAL const u8 *from, int bytes) {
    return bytes == 1   ? *from
           : bytes == 2 ? *(GLOBAL const u16 *)from
           : bytes == 4 ? *(GLOBAL const u32 *)from
                        : *(GLOBAL const u64 *)from;
}

INLINE void tp_store_bits(GLOBAL u8 *to, u64 bits, int bytes) {
    if (bytes == 1)
        *to = (u8)bits;
    else if (bytes == 2)
        *(GLOBAL u16 *)to = (u16)bits;
    else if (bytes == 4)
        *(GLOBAL u32 *)to = (u32)bits;
    else
        *(GLOBAL u64 *)to = bits;
}

/* The "narrow" depths are those whose every value a float holds: u8, s8, u16, s16 and f32. */
#define TP_NARROW_DEPTHS (1U << TRIPOD_U8 | 1U << TRIPOD_S8 | 1U << TRIPOD_U16 | 1U << TRIPOD_S16 | 1U << TRIPOD_F32)

/* Runs `statement` with `depth` as the constant DEPTH, so that each depth gets code of its own. */
#define TP_DEPTH_CASE(depth, statement) \
    case depth: {                       \
        const int DEPTH = depth;        \
        statement;                      \
    } break
#define TP_FOR_NARROW_DEPTH(depth, statement)          \
    do {                                               \
        switch (depth) {                               \
            TP_DEPTH_CASE(TRIPOD_U8, statement);       \
            TP_DEPTH_CASE(TRIPOD_S8, statement);       \
            TP_DEPTH_CASE(TRIPOD_U16, statement);      \
            TP_DEPTH_CASE(TRIPOD_S16, statement);      \
        default: TP_DEPTH_CASE(TRIPOD_F32, statement); \
        }                                              \
    } while (0)

INLINE float tp_lowest(int depth) { return depth == TRIPOD_S8 ? -128.F : depth == TRIPOD_S16 ? -32768.F : 0.F; }
INLINE float tp_highest(int depth) {
    return depth == TRIPOD_U8 ? 255.F : depth == TRIPOD_S8 ? 127.F : depth == TRIPOD_U16 ? 65535.F : 32767.F;
}

INLINE float tp_narrow_value(u32 bits, int depth) {
    switch (depth) {
    case TRIPOD_S8: return (s8)bits;
    case TRIPOD_S16: return (s16)bits;
    case TRIPOD_F32: return tp_bits_float(bits);
    default: return (float)bits;
    }
}

INLINE float tp_load_narrow(GLOBAL const u8 *row, s64 i, int depth) {
    return tp_narrow_value((u32)tp_load_bits(row + i * tp_depth_bytes(depth), tp_depth_bytes(depth)), depth);
}

/* Processors disagree on the bits of a NaN that arithmetic gives, so every one is stored as this one. */
#define TP_NAN_BITS 0x7fc00000U

/* The bits of `value` in a narrow depth: rounded half to even and saturated, with NaN as 0. */
INLINE u32 tp_narrow_bits(float value, int depth) {
    if (depth == TRIPOD_F32)
        return value == value ? tp_float_bits(value) : TP_NAN_BITS;
    return value == value ? (u32)(int)rintf(TP_CLAMP(value, tp_lowest(depth), tp_highest(depth))) : 0;
}

INLINE void tp_store_narrow(GLOBAL u8 *row, s64 i, float value, int depth) {
    tp_store_bits(row + i * tp_depth_bytes(depth), tp_narrow_bits(value, depth), tp_depth_bytes(depth));
}

/* The same through double precision, for any depth. */
INLINE f64 tp_wide_value(u64 bits, int depth) {
    if (tp_is_floating(depth))
        return depth == TRIPOD_F32 ? (f64)tp_bits_float((u32)bits) : tp_bits_f64(bits);
    const u64 sign = tp_sign_bit(depth);
    return sign ? (f64)(s64)((bits ^ sign) - sign) : (f64)bits;
}

#define TP_WIDE_NAN_BITS ((u64)0x7ff80000U << 32)

INLINE u64 tp_wide_bits(f64 value, int depth) {
    if (depth == TRIPOD_F32)
        return tp_narrow_bits((float)value, TRIPOD_F32);
    if (depth == TRIPOD_F64)
        return value == value ? tp_f64_bits(value) : TP_WIDE_NAN_BITS;
    const u64 sign = tp_sign_bit(depth), highest = tp_all_bits(tp_depth_bytes(depth)) ^ sign;
    if (value > 0)
        return value >= (f64)highest ? highest : (u64)rint(value);
    return value > -(f64)sign ? (u64)(s64)rint(value) : value == value ? sign : 0;
}

#endif
