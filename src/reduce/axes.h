/* The axes of a reduction, folded into as few as their strides allow. */
#ifndef TP_AXES_H
#define TP_AXES_H

#include "device/job.h"

typedef struct reduce_axis {
    s64 size;
    s64 src_step, dst_step; /* In bytes. */
} reduce_axis;

typedef struct reduce_axes {
    s64 outputs, count; /* Results, and the values in each. */
    int kept, rank;
    reduce_axis items[16]; /* First the kept axes, then the reduced. In each group the first counts fastest. */
} reduce_axes;

/* Where the place `index` lies among the axes first..end-1. */
INLINE s64 axes_offset(const reduce_axes *axes, int first, int end, s64 index, bool in_dst) {
    s64 offset = 0;
    NO_UNROLL
    for (int i = first; i < end; i++) {
        const s64 above = i + 1 < end ? tp_divide(index, axes->items[i].size) : 0;
        offset += (index - above * axes->items[i].size) * (in_dst ? axes->items[i].dst_step : axes->items[i].src_step);
        index = above;
    }
    return offset;
}

INLINE s64 axes_source(const reduce_axes *axes, s64 output) { return axes_offset(axes, 0, axes->kept, output, false); }
INLINE s64 axes_target(const reduce_axes *axes, s64 output) { return axes_offset(axes, 0, axes->kept, output, true); }
/* From an output's source to its nth value. */
INLINE s64 axes_value(const reduce_axes *axes, s64 n) { return axes_offset(axes, axes->kept, axes->rank, n, false); }

#ifdef TP_HOST
#include "device/context.h"

#include <tripod/reduce.h>

/* Checks the tensors, and folds their axes. Unless `in_order`, values are taken as they lie in memory. */
tripod_status tp_fold_axes(tripod_context *ctx, const tripod_tensor *src, const tripod_tensor *dst, bool in_order,
                           reduce_axes *axes, tp_plane *src_plane, tp_plane *dst_plane);
#endif

#endif
