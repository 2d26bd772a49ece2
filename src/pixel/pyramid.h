/* The step of a Gaussian pyramid (Burt and Adelson, 1983). Every version blurs down the columns first. */
#ifndef TP_PYRAMID_H
#define TP_PYRAMID_H

#include "core/depth.h"
#include "device/job.h"

typedef struct pyramid_job {
    tp_plane src, dst;
    s64 width, height; /* Of `src`. */
    int channels, depth;
} pyramid_job;

/* For any numbers and vectors. Floats depend on this order. */
#define PYRAMID_BLUR(a, b, c, d, e) (((a) + (e)) + ((b) + (d)) * 4 + (c)*6)

/* For places up to two beyond each end. */
INLINE s64 pyramid_mirror(s64 at, s64 size) {
    at = at < 0 ? -at : at;
    at = at < size ? at : 2 * size - 2 - at;
    return size == 1 ? 0 : at < 0 ? -at : at;
}

/* Makes one value of the output pixel (x, y). Signed integers are biased, and so stay in range. */
INLINE void pyramid_value(const pyramid_job *job, GLOBAL const u8 *src, GLOBAL u8 *dst_row, s64 x, s64 y, int channel,
                          int depth) {
    const int bytes = tp_depth_bytes(depth);
    const u64 bias = tp_sign_bit(depth);
    u64 sums[5];
    float reals[5];
    UNROLL
    for (int i = 0; i < 5; i++) {
        GLOBAL const u8 *column = src + (pyramid_mirror(2 * x + i - 2, job->width) * job->channels + channel) * bytes;
        u32 v[5];
        UNROLL
        for (int k = 0; k < 5; k++)
            v[k] = (u32)(tp_load_bits(column + pyramid_mirror(2 * y + k - 2, job->height) * job->src.stride, bytes) ^
                         bias);
        sums[i] = PYRAMID_BLUR((u64)v[0], (u64)v[1], (u64)v[2], (u64)v[3], (u64)v[4]);
        reals[i] = PYRAMID_BLUR(tp_bits_float(v[0]), tp_bits_float(v[1]), tp_bits_float(v[2]), tp_bits_float(v[3]),
                                tp_bits_float(v[4]));
    }
    const u64 bits =
        depth == TRIPOD_F32
            ? tp_narrow_bits(PYRAMID_BLUR(reals[0], reals[1], reals[2], reals[3], reals[4]) * 0x1p-8F, depth)
            : (PYRAMID_BLUR(sums[0], sums[1], sums[2], sums[3], sums[4]) + 128) >> 8 ^ bias;
    tp_store_bits(dst_row + (x * job->channels + channel) * bytes, bits, bytes);
}

#define PYRAMID_FOR_DEPTH(depth, statement)        \
    do {                                           \
        if ((depth) == TRIPOD_S32) {               \
            const int DEPTH = TRIPOD_S32;          \
            statement;                             \
        } else {                                   \
            TP_FOR_NARROW_DEPTH(depth, statement); \
        }                                          \
    } while (0)

/* What a GPU thread makes in the tuned kernels. Only that for 8-bit gray takes several rows. */
enum { PYRAMID_SPAN = 8, PYRAMID_ROWS = 2 };

#ifdef TP_HOST
#include "device/context.h"

/* Two rows of sums, with room at both ends. */
INLINE s64 pyramid_row_scratch(const pyramid_job *job) {
    return TP_ROUND_UP(2 * tp_depth_bytes(job->depth) * job->width * job->channels, 64) + 512;
}

tp_cpu_kernel TP_CPU_VERSIONS(tp_pyr_down);
extern const tp_gpu_program tp_pyramid_gpu;
#endif

#endif
