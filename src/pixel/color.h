/* Gray, Luv and YUV conversion: the jobs and the arithmetic. */
#ifndef TP_COLOR_H
#define TP_COLOR_H

#include "device/job.h"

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

/* The polynomial is a minimax fit to sRGB's curve, weighted by its effect on L. */
INLINE float linear_light(float level) {
    const float curve =
        fmaf(fmaf(fmaf(fmaf(-2.8470027e-11F, level, 3.2108468e-8F), level, 8.5756586e-6F), level, 1.1276671e-4F), level,
             1.0381859e-3F);
    return level > 10 ? curve : level * 3.0352698e-4F;
}

/* Within 3e-5, after Moroz, Samotyy, Walczyk and Cieslinski, 2021. */
INLINE float cube_root(float x) {
    const float guess = tp_bits_float(0x548c2b4bU - (u32)(int)((float)(int)tp_float_bits(x) * 0.33333334F));
    const float error = x * guess * (guess * guess);
    const float inverse = guess * fmaf(fmaf(0.50938183F, error, -1.2509524F), error, 1.7523197F);
    return x * inverse * inverse;
}

INLINE void luv_value(float red, float green, float blue, int *luv) {
    const float r = linear_light(red), g = linear_light(green), b = linear_light(blue);
    const float x = fmaf(0.412453F, r, fmaf(0.357580F, g, 0.180423F * b));
    const float y = fmaf(0.212671F, r, fmaf(0.715160F, g, 0.072169F * b));
    /* X + 15 Y + 3 Z, kept from 0 for black. */
    const float share = 1 / fmaf(3.660520F, r, fmaf(11.442559F, g, fmaf(4.113639F, b, 1e-12F)));
    const float lightness = y > 0.008856F ? fmaf(116, cube_root(y), -16) : 903.3F * y;
    const float u_gain = 9.3644068F, v_gain = 12.652672F; /* 13 * 255 / 354, and / 262. */
    luv[0] = (int)fmaf(lightness, 2.55F, 0.5F);
    luv[1] = (int)fmaf(lightness, fmaf(x * share, 4 * u_gain, -0.19793943F * u_gain), 96.525424F + 0.5F);
    luv[2] = (int)fmaf(lightness, fmaf(y * share, 9 * v_gain, -0.46831096F * v_gain), 136.25954F + 0.5F);
}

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
