/* Filling and transposing, which only move bytes. */
#ifndef TP_LAYOUT_H
#define TP_LAYOUT_H

#include "core/depth.h"
#include "device/job.h"

enum { FILL_PERIOD = 96 }; /* A whole number of any pixels, and of 16 bytes. */

typedef struct fill_job {
    tp_plane dst;
    s64 row_bytes, height;
    u32 pattern[FILL_PERIOD / 4];
} fill_job;

enum { TRANSPOSE_TILE = 64 };

typedef struct transpose_job {
    tp_plane src, dst;
    s64 width, height; /* Of `src`. */
    s64 pixel_bytes;
} transpose_job;

#ifdef TP_HOST
#include "device/context.h"

/* Transposing takes bands of TRANSPOSE_TILE source rows as its items. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_fill), TP_CPU_VERSIONS(tp_transpose);
extern const tp_gpu_program tp_layout_gpu;
#endif

#endif
