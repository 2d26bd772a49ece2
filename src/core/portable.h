/* The types and qualifiers that C, CUDA and OpenCL C spell differently. Code that uses only these
 * compiles for all three, which is how every version of a kernel shares one piece of arithmetic. */
#ifndef TP_PORTABLE_H
#define TP_PORTABLE_H

#if defined(__OPENCL_VERSION__)
#pragma OPENCL FP_CONTRACT OFF
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define TP_HOST 1
#if defined(__OPTIMIZE__) && !defined(TP_SANITIZED)
#define INLINE static inline __attribute__((always_inline, unused))
#else
#define INLINE static inline __attribute__((unused)) /* Forcing it would make these builds several times slower. */
#endif
#define GLOBAL
#define LOCAL
#if defined(__clang__) || defined(TP_SANITIZED)
#define UNROLL /* Clang would unroll before it inlines, and so before the counts are known. */
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define NO_UNROLL
#endif

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned int u32;
typedef int s32;
#ifdef TP_HOST
typedef uint64_t u64;
typedef int64_t s64;
#else
typedef unsigned long u64;
typedef long s64;
#endif

/* Where OpenCL has no doubles, programs must still build. The host refuses the calls that would use this. */
#if defined(__OPENCL_VERSION__) && !defined(cl_khr_fp64)
typedef float f64;
#else
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef double f64;
#endif

/* Exactly rounded on every device. */
#ifdef __OPENCL_VERSION__
#define fabsf fabs
#define fmaf fma
#define rintf rint
#define sqrtf sqrt
#endif

#define TP_BIT_CAST(name, to, from) \
    INLINE to name(from value) {    \
        union {                     \
            from given;             \
            to wanted;              \
        } both;                     \
        both.given = value;         \
        return both.wanted;         \
    }
TP_BIT_CAST(tp_float_bits, u32, float)
TP_BIT_CAST(tp_bits_float, float, u32)
TP_BIT_CAST(tp_f64_bits, u64, f64)
TP_BIT_CAST(tp_bits_f64, f64, u64)

/* For numbers that are not negative. Most fit 32 bits, whose division is several times faster. */
INLINE s64 tp_divide(s64 value, s64 divisor) {
    return (s64)((value | divisor) >> 32 ? (u64)value / (u64)divisor : (u32)value / (u32)divisor);
}

#define TP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TP_CLAMP(x, low, high) TP_MIN(TP_MAX(x, low), high)
#define TP_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define TP_ROUND_UP(a, b) (TP_CEIL_DIV(a, b) * (b))
#define TP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
