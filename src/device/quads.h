/* Arithmetic on bytes, written once. A `quad` is four pixels in a word, or a vector of such words in a _simd.c file.
 * C's operators see words, and the quad_ functions bytes. A condition is 255 or 0 in each byte. */
#ifndef TP_QUADS_H
#define TP_QUADS_H

#include "simd/lanes.h"
#ifndef TP_HOST
#include "device/bytes.h"
#endif

#ifdef TP_VECTORS
typedef vu32 quad;
#define QUAD_WORDS(value) V_SPLAT(vu32, value)
#define QUAD_FUNCTION(name, vector, nvidia, opencl, scalar) \
    INLINE quad name(quad first, quad second) {             \
        const vu8 a = (vu8)first, b = (vu8)second;          \
        return (quad)(vector);                              \
    }
INLINE quad quad_load(const u8 *from) { return (quad)v_load(from); }
INLINE void quad_store(u8 *to, quad value) { v_store(to, (vu8)value); }
INLINE bool quad_any(quad value) { return v_any_bit((vu8)value); }
/* All ones in each word where a comparison of words holds. */
#define quad_where(condition) ((quad)(condition))
#else
typedef u32 quad;
#define QUAD_WORDS(value) ((u32)(value))
#if defined(TP_PTX)
/* NVIDIA's GPUs have two instructions for bytes. Its OpenCL compiler would take a uchar4 apart. */
INLINE u32 ptx_below(u32 a, u32 b) {
    u32 carries = (~a & 0x7f7f7f7fU) + (b & 0x7f7f7f7fU);
    carries = (~a & b) | ((~a | b) & carries);
    __asm__("prmt.b32 %0, %0, 0, 0xba98;" : "+r"(carries));
    return carries;
}
/* a - b + |a - b| is twice the answer in each byte. Only the top bit is lost to the word. */
INLINE u32 ptx_sub(u32 a, u32 b) {
    const u32 apart = bytes_absdiff(a, b);
    return ((a - b + apart) >> 1) + (a & apart & 0x80000000U);
}
#define QUAD_FUNCTION(name, vector, nvidia, opencl, scalar) \
    INLINE quad name(quad a, quad b) { return nvidia; }
#elif defined(__OPENCL_VERSION__)
#define QUAD_FUNCTION(name, vector, nvidia, opencl, scalar)       \
    INLINE quad name(quad first, quad second) {                   \
        const uchar4 a = as_uchar4(first), b = as_uchar4(second); \
        return as_uint(opencl);                                   \
    }
#else
#define QUAD_FUNCTION(name, vector, nvidia, opencl, scalar)                              \
    INLINE quad name(quad first, quad second) {                                          \
        quad result = 0;                                                                 \
        for (int shift = 0; shift < 32; shift += 8) {                                    \
            const int a = (int)(first >> shift & 255), b = (int)(second >> shift & 255); \
            result |= (quad)(scalar) << shift;                                           \
        }                                                                                \
        return result;                                                                   \
    }
#endif
INLINE quad quad_load(GLOBAL const u8 *from) { return *(GLOBAL const u32 *)from; }
INLINE void quad_store(GLOBAL u8 *to, quad value) { *(GLOBAL u32 *)to = value; }
INLINE bool quad_any(quad value) { return value != 0; }
#define quad_where(condition) ((condition) ? ~0U : 0U)
#endif

#define QUAD(byte) QUAD_WORDS((u32)(byte)*0x01010101U)

/* Sums and differences saturate, and means round up. */
QUAD_FUNCTION(quad_add, v_add_saturated_u8(a, b), ~ptx_sub(~b, a), add_sat(a, b), TP_MIN(a + b, 255))
QUAD_FUNCTION(quad_sub, v_sub_saturated_u8(a, b), ptx_sub(a, b), sub_sat(a, b), TP_MAX(a - b, 0))
QUAD_FUNCTION(quad_absdiff, v_absdiff_u8(a, b), bytes_absdiff(a, b), abs_diff(a, b), a > b ? a - b : b - a)
QUAD_FUNCTION(quad_min, v_min_u8(a, b), a - ptx_sub(a, b), min(a, b), TP_MIN(a, b))
QUAD_FUNCTION(quad_max, v_max_u8(a, b), b + ptx_sub(a, b), max(a, b), TP_MAX(a, b))
QUAD_FUNCTION(quad_mean, v_mean_u8(a, b), (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fU), rhadd(a, b), (a + b + 1) >> 1)
QUAD_FUNCTION(quad_below, v_below_u8(a, b), ptx_below(a, b), a < b, a < b ? 255 : 0)

INLINE quad quad_shift_down(quad value, int bits) { return value >> bits & (255U >> bits) * 0x01010101U; }
INLINE quad quad_twice(quad value) { return quad_add(value, value); }
INLINE quad quad_nonzero(quad value) { return quad_below(QUAD(0), value); }
INLINE quad quad_select(quad condition, quad if_so, quad if_not) { return (if_so & condition) | (if_not & ~condition); }

/* These see whole words. */
#ifdef TP_VECTORS
#define words_min v_min_u32
#define words_max v_max_u32
#else
INLINE quad words_min(quad a, quad b) { return TP_MIN(a, b); }
INLINE quad words_max(quad a, quad b) { return TP_MAX(a, b); }
#endif
INLINE quad words_sub(quad a, quad b) { return words_max(a, b) - b; }
INLINE quad words_absdiff(quad a, quad b) { return words_max(a, b) - words_min(a, b); }

/* The high bytes of the halves of two words, in turn. */
INLINE quad high_bytes(quad even, quad odd) {
#ifdef TP_PTX
    return pick_bytes(even, odd, 0x7351);
#else
    return (even >> 8 & 0xff00ffU) | (odd & 0xff00ff00U);
#endif
}

/* Each byte times its word's factor, plus `rounding`, over 2 to the `bits`. Factors are below 256, and bits 4 to 7. */
INLINE quad quad_times(quad value, quad factor, u32 rounding, int bits) {
#ifdef TP_VECTORS
    const vu16 factors = (vu16)(factor | factor << 16);
    const vs16 even = (vs16)((v_even((vu8)value) * factors + (u16)rounding) >> bits),
               odd = (vs16)((v_odd((vu8)value) * factors + (u16)rounding) >> bits);
    return (quad)v_join((vu16)v_min_s16(even, V_SPLAT(vs16, 255)), (vu16)v_min_s16(odd, V_SPLAT(vs16, 255)));
#else
    const quad even = (value & 0xff00ffU) * factor + rounding * 0x10001U,
               odd = (value >> 8 & 0xff00ffU) * factor + rounding * 0x10001U;
    const quad overflow = quad_shift_down(high_bytes(even, odd), bits);
    return high_bytes(even << (8 - bits), odd << (8 - bits)) | (bits == 7 ? overflow * 255 : quad_nonzero(overflow));
#endif
}

/* Each byte times `sixteenths` / 16, which is below 2. */
INLINE quad quad_scale(quad value, u32 sixteenths) {
    const u32 part = sixteenths % 16 * 16;
#ifdef TP_VECTORS
    const vu16 factor = V_SPLAT(vu16, part << 8);
    const quad share =
        (quad)(v_mul_high_u16(v_even((vu8)value), factor) | (v_mul_high_u16((vu16)value & 0xff00, factor) & 0xff00));
#else
    const quad share = high_bytes((value & 0xff00ffU) * part, (value >> 8 & 0xff00ffU) * part);
#endif
    return sixteenths < 16 ? share : quad_add(value, share);
}

/* Of each word's four bytes. */
INLINE quad quad_sum(quad value) {
#if defined(TP_VECTORS)
    return v_sum_bytes((vu8)value);
#elif defined(TP_PTX)
    return bytes_dot(value, EACH_BYTE, 0);
#else
    const quad pairs = (value & 0xff00ffU) + (value >> 8 & 0xff00ffU);
    return (pairs & 0xffff) + (pairs >> 16);
#endif
}

#endif
