#ifndef TP_INTEGRAL_H
#define TP_INTEGRAL_H

#include "device/job.h"

/* How a GPU cuts up a plane. It does one slab after the other, which bounds the tiles that lie above a band. A warp
 * takes a piece of a band at a time. */
enum {
    INTEGRAL_TILE_WIDTH = 128,
    INTEGRAL_TILE_HEIGHT = 256,
    INTEGRAL_SLAB = 16 * INTEGRAL_TILE_HEIGHT,
    INTEGRAL_BAND = 4,
    INTEGRAL_PIECE = 256,
};

typedef struct integral_job {
    tp_plane src, dst;
    tp_plane above;    /* For each band, the u16 sum of each column above it in its tile. */
    tp_plane totals;   /* The same for each whole row of tiles. */
    s64 width, height; /* Of one plane of `src`. */
    s64 planes, slab_top;
    int sum_bytes, slab_rows;
    int bands, team_bits; /* 2^team_bits warps share a band. */
    u32 tiles_across, tiles_down;
} integral_job;

#ifdef TP_HOST
#include "device/context.h"

/* The items are planes. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_integral);
extern const tp_gpu_program tp_integral_gpu;
#endif

#endif
