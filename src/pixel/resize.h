/* Area and bilinear scaling are one filter with different taps. Weights are whole numbers, so sums of
 * 8-bit pixels are exact at the usual ratios. Every version sums down a column first, then along the
 * row, each in rising order, and multiplies by `normalizer` last. */
#ifndef TP_RESIZE_H
#define TP_RESIZE_H

#include "core/depth.h"
#include "device/job.h"

typedef struct resize_axis {
    int source;   /* Its length in pixels. */
    int from, to; /* The two lengths, less their common factor. */
    int bilinear;
} resize_axis;

typedef struct resize_job {
    tp_plane src, dst;
    resize_axis across, down;
    int width, height; /* Of the output. */
    int channels, depth;
    float normalizer;
} resize_job;

/* The source pixels first..last that make one output pixel. */
typedef struct resize_taps {
    int first, last;
    float first_weight, middle_weight, last_weight;
} resize_taps;

INLINE resize_taps resize_taps_at(resize_axis axis, int at) {
    /* A source pixel is `to` units long and an output pixel `from`; bilinear counts in half units. */
    const s64 from = axis.from, to = axis.to;
    resize_taps taps;
    taps.middle_weight = (float)to;
    if (axis.bilinear) {
        const s64 centre = TP_CLAMP((2 * (s64)at + 1) * from - to, 0, 2 * to * (axis.source - 1));
        taps.first = (int)tp_divide(centre, 2 * to);
        const s64 past = centre - 2 * to * taps.first;
        taps.last = taps.first + (past != 0);
        taps.first_weight = (float)(2 * to - past);
        taps.last_weight = (float)past;
    } else {
        const s64 start = at * from, end = start + from;
        taps.first = (int)tp_divide(start, to);
        taps.last = (int)tp_divide(end - 1, to);
        taps.first_weight = (float)(TP_MIN((taps.first + 1) * to, end) - start);
        taps.last_weight = (float)(end - taps.last * to);
    }
    return taps;
}

INLINE float resize_weight(const resize_taps *taps, int i) {
    return i == taps->first ? taps->first_weight : i == taps->last ? taps->last_weight : taps->middle_weight;
}

INLINE float resize_value(GLOBAL const u8 *src, s64 stride, const resize_taps *across, const resize_taps *down,
                          int channels, int channel, int depth) {
    float sum = 0;
    for (int x = across->first; x <= across->last; x++) {
        float column = 0;
        for (int y = down->first; y <= down->last; y++)
            column += resize_weight(down, y) * tp_load_narrow(src + y * stride, (s64)x * channels + channel, depth);
        sum += resize_weight(across, x) * column;
    }
    return sum;
}

/* The ratios across, with the channels, that video meets in the pipeline. */
#define RESIZE_USUAL_SHAPES(X) X(2, 1) X(3, 1) X(4, 1) X(6, 1) X(2, 2) X(3, 2) X(2, 3) X(3, 3)

/* Bytes that shrink by those have a faster form, and add up exactly in 16 bits. */
INLINE bool is_usual_shrink(const resize_job *job) {
#define IS_SHAPE(ratio, number) || (job->across.from == ratio && job->channels == number)
    return job->depth == TRIPOD_U8 && !job->across.bilinear && job->across.to == 1 && job->down.to == 1 &&
           job->down.from <= 16 && (false RESIZE_USUAL_SHAPES(IS_SHAPE));
}

#ifdef TP_HOST
#include "device/context.h"

enum {
    RESIZE_BAND = 16,    /* The CPU's items are bands of this many output rows. */
    RESIZE_WINDOW = 512, /* Source values of each row that the SIMD version holds at a time. */
    RESIZE_TILE = 2048,  /* Output columns whose taps it holds at a time. */
    RESIZE_SCRATCH = sizeof(float) * 2 * RESIZE_BAND * RESIZE_WINDOW + sizeof(resize_taps) * RESIZE_TILE,
};

tp_cpu_kernel TP_CPU_VERSIONS(tp_resize);
extern const tp_gpu_program tp_resize_gpu;
#endif

#endif
