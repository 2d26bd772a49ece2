#ifndef TP_INTEGRAL_H
#define TP_INTEGRAL_H

#include "device/job.h"

/* A GPU block's tile. */
enum { INTEGRAL_WIDE = 512, INTEGRAL_TALL = 16, INTEGRAL_SCAN_COLUMNS = 16 };

typedef struct integral_job {
    tp_plane src, dst;
    tp_plane above;    /* GPU: for each band of tiles, the sums above it from each tile's own left edge. */
    tp_plane rows;     /* GPU: for each row, its sum in each tile. */
    s64 width, height; /* Of one plane of `src`. */
    s64 tiles, bands;  /* Across and down it. */
    s64 sum_bytes;
} integral_job;

#ifdef TP_HOST
#include "device/context.h"

/* The items are planes. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_integral);
extern const tp_gpu_program tp_integral_gpu;
#endif

#endif
