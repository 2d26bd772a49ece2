/* The types and qualifiers that C, CUDA and OpenCL C spell differently. Code that uses only these
 * compiles for all three, which is how every version of a kernel shares one piece of arithmetic. */
#ifndef TP_PORTABLE_H
#define TP_PORTABLE_H

#if defined(__OPENCL_VERSION__)
#pragma OPENCL FP_CONTRACT OFF
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define UNROLL _Pragma("unroll")
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define TP_HOST 1
#define INLINE static inline __attribute__((always_inline, unused))
#define GLOBAL
#define UNROLL _Pragma("GCC unroll 16")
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

#define TP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TP_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TP_CLAMP(x, low, high) TP_MIN(TP_MAX(x, low), high)
#define TP_CEIL_DIV(a, b) (((a) + (b)-1) / (b))
#define TP_ROUND_UP(a, b) (TP_CEIL_DIV(a, b) * (b))
#define TP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
