/* Reads a few pixels, so that the picture need not leave the device. They are too few for SIMD to pay. */
#ifndef TP_COLORS_H
#define TP_COLORS_H

#include "device/job.h"

typedef struct colors_job {
    tp_plane picture, mask, points, colors;
    int width, height, channels, count;
} colors_job;

INLINE u32 color_at(const colors_job *job, GLOBAL const u8 *picture, GLOBAL const u8 *mask,
                    GLOBAL const float *position) {
    const s64 x = (s64)TP_CLAMP(position[0] + 0.5F, 0, (float)(job->width - 1));
    const s64 y = (s64)TP_CLAMP(position[1] + 0.5F, 0, (float)(job->height - 1));
    GLOBAL const u8 *pixel = picture + y * job->picture.stride + x * job->channels;
    const int step = job->channels > 1;
    return pixel[0] | (u32)pixel[step] << 8 | (u32)pixel[2 * step] << 16 | (u32)mask[y * job->mask.stride + x] << 24;
}

#ifdef TP_HOST
#include "device/context.h"

extern const tp_gpu_program tp_colors_gpu;
#endif

#endif
