/* What a _simd.c file includes. The build compiles each such file once for each instruction set.
 *
 * Vectors are the compiler's own, so C's operators work on them lane by lane, and a cast between two of
 * them keeps the bits. A comparison gives a mask: all ones in each lane where it holds. What operators
 * cannot say is a v_ function, with the same name in every instruction set's header. */
#ifndef TP_SIMD_H
#define TP_SIMD_H

#include "core/random.h"

#include <string.h>

#if defined(__AVX512BW__)
#define V_BYTES 64
#define SIMD(name) name##_avx512
#elif defined(__AVX2__)
#define V_BYTES 32
#define SIMD(name) name##_avx2
#else
#define V_BYTES 16
#define SIMD(name) name##_neon
#endif

enum { V_WORDS = V_BYTES / 4 }; /* Lanes of 32 bits. */

typedef u8 vu8 __attribute__((vector_size(V_BYTES)));
typedef s8 vs8 __attribute__((vector_size(V_BYTES)));
typedef u16 vu16 __attribute__((vector_size(V_BYTES)));
typedef s16 vs16 __attribute__((vector_size(V_BYTES)));
typedef u32 vu32 __attribute__((vector_size(V_BYTES)));
typedef s32 vs32 __attribute__((vector_size(V_BYTES)));
typedef u64 vu64 __attribute__((vector_size(V_BYTES)));
typedef s64 vs64 __attribute__((vector_size(V_BYTES)));
typedef float vf32 __attribute__((vector_size(V_BYTES)));
typedef double vf64 __attribute__((vector_size(V_BYTES)));
typedef float half_f32 __attribute__((vector_size(V_BYTES / 2)));
typedef s32 half_s32 __attribute__((vector_size(V_BYTES / 2)));

/* Subtracting zero, unlike adding it, keeps the sign of -0.0. */
#define V_SPLAT(type, value) ((__typeof__((type){0}[0]))(value) - (type){0})

/* Before a loop over lanes that calls scalar arithmetic, for the compiler to make vector code of. */
#define VECTORIZE _Pragma("omp simd")

#define V_IS_NUMBER(value) ((value) == (value))

INLINE vu8 v_load(const void *from) {
    vu8 loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void v_store(void *to, vu8 value) { memcpy(to, &value, sizeof value); }

#if V_BYTES == 64
#include "simd/avx512.h"
#elif V_BYTES == 32
#include "simd/avx2.h"
#else
#include "simd/neon.h"
#endif

INLINE vu8 v_select(vu8 mask, vu8 where_set, vu8 elsewhere) { return (where_set & mask) | (elsewhere & ~mask); }

/* The bytes at even and at odd places as 16-bit lanes, and back. No lane moves, so these are cheap. */
INLINE vu16 v_even(vu8 bytes) { return (vu16)bytes & 255; }
INLINE vu16 v_odd(vu8 bytes) { return (vu16)bytes >> 8; }
INLINE vu8 v_join(vu16 even, vu16 odd) { return (vu8)(even | odd << 8); }

enum { V_PREFETCH_BYTES = 4096 };

/* The address need not be valid. */
INLINE void v_prefetch(uintptr_t at, int size) {
    UNROLL
    for (int i = 0; i < size; i += 64)
        __builtin_prefetch((const void *)(at + i));
}

/* For a loop that takes `size` bytes a step. Hardware prefetchers stop at each page, and start slowly. */
INLINE void v_prefetch_ahead(const void *at, int size) { v_prefetch((uintptr_t)at + V_PREFETCH_BYTES, size); }

/* 0, 1, 2... */
INLINE vu32 v_lane_numbers(void) {
    static const u32 numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vu32)v_load(numbers);
}

/* tp_random_byte for the pixels from x, a multiple of 4. */
INLINE vu8 v_random_bytes(u32 key, int x, int y) {
    vu32 hashes = v_lane_numbers() + tp_random_position(key, x, y);
    TP_MIX(hashes);
    return (vu8)hashes;
}

/* The end of a row goes through a copy, since the memory after it may not be ours. `left` is the bytes
 * that remain in the row, and `size` the bytes that the vector code touches. */
typedef struct v_tail {
    u8 bytes[4 * V_BYTES];
} v_tail;

INLINE const u8 *v_readable(const u8 *from, s64 left, int size, v_tail *tail) {
    if (__builtin_expect(left >= size, 1))
        return from;
    memset(tail->bytes, 0, size);
    return memcpy(tail->bytes, from, left);
}

INLINE u8 *v_writable(u8 *to, s64 left, int size, v_tail *tail) {
    return __builtin_expect(left >= size, 1) ? to : tail->bytes;
}

INLINE void v_written(u8 *to, s64 left, int size, const v_tail *tail) {
    if (__builtin_expect(left < size, 0))
        memcpy(to, tail->bytes, left);
}

/* Loads up to V_BYTES pixels of 1, 3 or 4 channels, as a vector for each of the first three channels.
 * `left` is the pixels that remain in the row; lanes past them are 0. */
INLINE void v_load_pixels(const u8 *from, s64 left, int channels, vu8 *planes) {
    v_tail tail;
    from = v_readable(from, left * channels, V_BYTES * channels, &tail);
    if (channels == 1)
        planes[0] = v_load(from);
    else if (channels == 3)
        v_load3(from, planes);
    else
        v_load4(from, planes);
}

/* The reverse. A fourth channel is 255. */
INLINE void v_store_pixels(u8 *to, s64 left, int channels, const vu8 *planes) {
    v_tail tail;
    u8 *target = v_writable(to, left * channels, V_BYTES * channels, &tail);
    if (channels == 1)
        v_store(target, planes[0]);
    else if (channels == 3)
        v_store3(target, planes);
    else
        v_store4(target, planes, ~(vu8){0});
    v_written(to, left * channels, V_BYTES * channels, &tail);
}

INLINE vu8 v_load_part(const u8 *from, s64 left) {
    vu8 loaded;
    v_load_pixels(from, left, 1, &loaded);
    return loaded;
}

INLINE void v_store_part(u8 *to, s64 left, vu8 value) { v_store_pixels(to, left, 1, &value); }

/* One bit for each of up to 64 bytes: is it not 0? */
INLINE u64 v_load_mask_bits(const u8 *from, s64 left) {
    v_tail tail;
    from = v_readable(from, left, 64, &tail);
    u64 zeros = 0;
    UNROLL
    for (int i = 0; i < 64; i += V_BYTES)
        zeros |= v_bits((vu8)(v_load(from + i) == 0)) << i;
    return ~zeros;
}

#endif
