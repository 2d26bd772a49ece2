/* Gray, Luv and YUV conversion: the jobs and the arithmetic. */
#ifndef TP_COLOR_H
#define TP_COLOR_H

#include "device/job.h"
#include "pixel/luv.h"

enum { GRAY_RED = 4899, GRAY_GREEN = 9617, GRAY_BLUE = 1868, GRAY_SHIFT = 14 };

typedef struct gray_job {
    tp_plane src, dst;
    s64 width, height;
    int channels;
    int weights[3]; /* In the order of the channels. */
} gray_job;

INLINE u32 gray_value(const int *weights, u32 first, u32 second, u32 third) {
    return (weights[0] * first + weights[1] * second + weights[2] * third + (1 << (GRAY_SHIFT - 1))) >> GRAY_SHIFT;
}

typedef struct luv_job {
    tp_plane src, dst;
    s64 width, height;
    int channels, red; /* Which channel is: 0 or 2. */
} luv_job;

/* Weights have 13 fraction bits, and each term 5, so that all of it fits 16-bit lanes. */
enum { YUV_WEIGHT_BITS = 13, YUV_INPUT_SHIFT = 7, YUV_TERM_BITS = 5 };

typedef struct yuv_job {
    tp_plane y, u, v, dst; /* For NV12, `v` is unused. */
    s64 width, height;
    int interleaved, shift_x, shift_y;
    int black, y_weight;
    int u_weights[3], v_weights[3]; /* In the order of the output's channels. */
} yuv_job;

INLINE int yuv_term(int value, int weight) { return (value * (1 << YUV_INPUT_SHIFT) * weight + (1 << 14)) >> 15; }

INLINE u32 yuv_channel(const yuv_job *job, int channel, int y, int u, int v) {
    const int sum = yuv_term(y - job->black, job->y_weight) + yuv_term(u - 128, job->u_weights[channel]) +
                    yuv_term(v - 128, job->v_weights[channel]);
    const int value = (sum + (1 << (YUV_TERM_BITS - 1))) >> YUV_TERM_BITS;
    return (u32)TP_CLAMP(value, 0, 255);
}

#ifdef TP_HOST
#include "device/context.h"

#include <tripod/pixel.h>

tp_cpu_kernel TP_CPU_VERSIONS(tp_gray), TP_CPU_VERSIONS(tp_luv), TP_CPU_VERSIONS(tp_from_yuv);
extern const tp_gpu_program tp_color_gpu;

/* Checks a frame of any colour, in host or device memory, and gives the number of its planes. */
tripod_status tp_check_frame(tripod_context *ctx, const tripod_frame *frame, int *planes);
#endif

#endif
