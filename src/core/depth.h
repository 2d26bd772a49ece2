/* Reading and writing values of a depth that is known only at run time, on the host and on the GPU. */
#ifndef TP_DEPTH_H
#define TP_DEPTH_H

#include "core/portable.h"

#ifdef TP_HOST
#include <tripod/core.h>
#define tp_rint rintf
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
#define tp_rint rint
#endif

INLINE int tp_depth_bytes(int depth) {
    return depth <= TRIPOD_S8 ? 1 : depth <= TRIPOD_S16 ? 2 : depth == TRIPOD_F64 || depth >= TRIPOD_S64 ? 8 : 4;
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

INLINE float tp_load_narrow(GLOBAL const u8 *row, s64 i, int depth) {
    switch (depth) {
    case TRIPOD_U8: return row[i];
    case TRIPOD_S8: return ((GLOBAL const s8 *)row)[i];
    case TRIPOD_U16: return ((GLOBAL const u16 *)row)[i];
    case TRIPOD_S16: return ((GLOBAL const s16 *)row)[i];
    default: return ((GLOBAL const float *)row)[i];
    }
}

/* Processors disagree on the bits of a NaN that arithmetic gives, so every one is stored as this one. */
#define TP_NAN_BITS 0x7fc00000U

/* The bits of `value` in a narrow depth: rounded half to even and saturated, with NaN as 0. */
INLINE u32 tp_narrow_bits(float value, int depth) {
    if (depth == TRIPOD_F32) {
        const union {
            float value;
            u32 bits;
        } both = {value};
        return value == value ? both.bits : TP_NAN_BITS;
    }
    return value == value ? (u32)(int)tp_rint(TP_CLAMP(value, tp_lowest(depth), tp_highest(depth))) : 0;
}

INLINE void tp_store_narrow(GLOBAL u8 *row, s64 i, float value, int depth) {
    const u32 bits = tp_narrow_bits(value, depth);
    if (depth == TRIPOD_F32)
        ((GLOBAL u32 *)row)[i] = bits;
    else if (depth >= TRIPOD_U16)
        ((GLOBAL u16 *)row)[i] = (u16)bits;
    else
        row[i] = (u8)bits;
}

#endif
