/* Arithmetic that is written once on `real` and `whole`. They are vectors in a _simd.c file, and single numbers
 * everywhere else, the GPU included. A condition is a comparison of them. */
#ifndef TP_LANES_H
#define TP_LANES_H

#include "core/portable.h"

#ifndef TP_VECTORS
typedef float real;
typedef s32 whole;
#define REAL(value) ((float)(value))
#define real_fma fmaf
#define real_choose(condition, if_so, if_not) ((condition) ? (if_so) : (if_not))
#define real_of(value) ((float)(value))
#define whole_of(value) ((s32)(value)) /* Towards zero. */
#define bits_of(value) ((s32)tp_float_bits(value))
#define real_from_bits(bits) tp_bits_float((u32)(bits))
#else
#include "simd/simd.h"
typedef vf32 real;
typedef vs32 whole;
#define REAL(value) ((value) - (vf32){0})
#define real_fma(a, b, c) v_fma(REAL(a), REAL(b), REAL(c))
#define real_choose(condition, if_so, if_not) ((vf32)v_select((vu8)(condition), (vu8)REAL(if_so), (vu8)REAL(if_not)))
#define real_of(value) __builtin_convertvector(value, vf32)
#define whole_of(value) __builtin_convertvector(value, vs32)
#define bits_of(value) ((vs32)(value))
#define real_from_bits(bits) ((vf32)(bits))
#endif

#endif
