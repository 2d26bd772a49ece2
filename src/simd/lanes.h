/* Arithmetic that is written once on `real` and `integer`. They are vectors in a _simd.c file, and single numbers
 * everywhere else, the GPU included. A condition is a comparison of them. */
#ifndef TP_LANES_H
#define TP_LANES_H

#include "core/portable.h"

#ifndef TP_VECTORS
typedef float real;
typedef s32 integer;
#define REAL(value) ((float)(value))
#define real_fma fmaf
#define real_select(condition, if_so, if_not) ((condition) ? (if_so) : (if_not))
#define real_of(value) ((float)(value))
#define integer_of(value) ((s32)(value)) /* Towards zero. */
#define bits_of(value) ((s32)tp_float_bits(value))
#define real_from_bits(bits) tp_bits_float((u32)(bits))
#define real_sqrt sqrtf
#define LANES 1
#define LANE_NUMBERS 0
/* With a NaN these give b. */
INLINE real real_min(real a, real b) { return a < b ? a : b; }
INLINE real real_max(real a, real b) { return a > b ? a : b; }
INLINE real real_load(GLOBAL const float *from) { return *from; }
INLINE void real_store(GLOBAL float *to, real value) { *to = value; }
/* The values at `at` and after it. */
INLINE void real_gather_pairs(GLOBAL const float *from, integer at, real *pair) {
    pair[0] = from[at];
    pair[1] = from[at + 1];
}
#else
#include "simd/simd.h"
typedef vf32 real;
typedef vs32 integer;
#define REAL(value) ((value) - (vf32){0})
#define real_fma(a, b, c) v_fma(REAL(a), REAL(b), REAL(c))
#define real_select(condition, if_so, if_not) ((vf32)v_select((vu8)(condition), (vu8)REAL(if_so), (vu8)REAL(if_not)))
#define real_of(value) __builtin_convertvector(value, vf32)
#define integer_of(value) __builtin_convertvector(value, vs32)
#define bits_of(value) ((vs32)(value))
#define real_from_bits(bits) ((vf32)(bits))
#define real_sqrt v_sqrt
#define LANES V_WORDS
#define LANE_NUMBERS ((vs32)v_lane_numbers())
#define real_min v_min_f32
#define real_max v_max_f32
INLINE real real_load(const float *from) { return (vf32)v_load(from); }
INLINE void real_store(float *to, real value) { v_store(to, (vu8)value); }
#define real_gather_pairs v_gather_pairs
#endif

INLINE real real_abs(real value) { return real_from_bits(bits_of(value) & 0x7fffffff); }
INLINE real real_clamp(real value, float low, float high) { return real_min(real_max(value, REAL(low)), REAL(high)); }
INLINE real real_lerp(real a, real b, real share) { return real_fma(b - a, share, a); }
INLINE real real_median_of_three(real a, real b, real c) {
    return real_max(real_min(a, b), real_min(real_max(a, b), c));
}

INLINE real real_median_of_nine(const real *v) {
    real lows[3], middles[3], highs[3];
    UNROLL
    for (int i = 0; i < 3; i++) {
        lows[i] = real_min(real_min(v[3 * i], v[3 * i + 1]), v[3 * i + 2]);
        middles[i] = real_median_of_three(v[3 * i], v[3 * i + 1], v[3 * i + 2]);
        highs[i] = real_max(real_max(v[3 * i], v[3 * i + 1]), v[3 * i + 2]);
    }
    return real_median_of_three(real_max(real_max(lows[0], lows[1]), lows[2]),
                                real_median_of_three(middles[0], middles[1], middles[2]),
                                real_min(real_min(highs[0], highs[1]), highs[2]));
}

#endif
