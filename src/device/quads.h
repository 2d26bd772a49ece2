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
INLINE quad quad_load_unaligned(const u8 *from) { return (quad)v_load(from); }
INLINE void quad_store(u8 *to, quad value) { v_store(to, (vu8)value); }
INLINE bool quad_any(quad value) { return v_any((vu8)((vu8)value != 0)); }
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
/* Reads the two aligned words around the pixels. */
INLINE quad quad_load_unaligned(GLOBAL const u8 *from) {
    GLOBAL const u32 *words = (GLOBAL const u32 *)(from - ((u64)from & 3));
    return (u32)(((u64)words[1] << 32 | words[0]) >> 8 * ((u64)from & 3));
}
INLINE void quad_store(GLOBAL u8 *to, quad value) { *(GLOBAL u32 *)to = value; }
INLINE bool quad_any(quad value) { return value != 0; }
#define quad_where(condition) ((condition) ? ~0U : 0U)
#endif

#define QUAD(byte) QUAD_WORDS((u32)(byte)*0x01010101U)

/* Sums and differences saturate, and means round up. */
QUAD_FUNCTION(quad_add, v_add_saturated_u8(a, b), ~(bytes_absdiff(~a, b) & ptx_below(b, ~a)), add_sat(a, b),
              TP_MIN(a + b, 255))
QUAD_FUNCTION(quad_sub, v_sub_saturated_u8(a, b), bytes_absdiff(a, b) & ptx_below(b, a), sub_sat(a, b),
              TP_MAX(a - b, 0))
QUAD_FUNCTION(quad_absdiff, v_absdiff_u8(a, b), bytes_absdiff(a, b), abs_diff(a, b), a > b ? a - b : b - a)
QUAD_FUNCTION(quad_min, v_min_u8(a, b), b ^ ((a ^ b) & ptx_below(a, b)), min(a, b), TP_MIN(a, b))
QUAD_FUNCTION(quad_max, v_max_u8(a, b), a ^ ((a ^ b) & ptx_below(a, b)), max(a, b), TP_MAX(a, b))
QUAD_FUNCTION(quad_below, a < b, ptx_below(a, b), a < b, a < b ? 255 : 0)

INLINE quad quad_mean(quad a, quad b) { return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fU); }
INLINE quad quad_shift_down(quad value, int bits) { return value >> bits & (255U >> bits) * 0x01010101U; }
INLINE quad quad_twice(quad value) { return quad_add(value, value); }
INLINE quad quad_nonzero(quad value) { return quad_below(QUAD(0), value); }
INLINE quad quad_select(quad condition, quad if_so, quad if_not) { return (if_so & condition) | (if_not & ~condition); }

/* These see whole words. */
INLINE quad words_min(quad a, quad b) { return quad_select(quad_where(a < b), a, b); }
INLINE quad words_max(quad a, quad b) { return quad_select(quad_where(a < b), b, a); }
INLINE quad words_sub(quad a, quad b) { return (a - b) & quad_where(b < a); }
INLINE quad words_absdiff(quad a, quad b) { return quad_select(quad_where(a < b), b - a, a - b); }

/* Each byte times `sixteenths` / 16, which is below 16. */
INLINE quad quad_scale(quad value, u32 sixteenths) {
    const quad even = (value & 0xff00ffU) * sixteenths, odd = (value >> 8 & 0xff00ffU) * sixteenths;
    const quad overflow = (even >> 12 & 0xf000fU) | (odd >> 4 & 0xf000f00U);
    return (even >> 4 & 0xff00ffU) | (odd << 4 & 0xff00ff00U) | quad_nonzero(overflow);
}

/* Of each word's four bytes. */
INLINE quad quad_sum(quad value) {
    const quad pairs = (value & 0xff00ffU) + (value >> 8 & 0xff00ffU);
    return (pairs & 0xffff) + (pairs >> 16);
}

#endif
