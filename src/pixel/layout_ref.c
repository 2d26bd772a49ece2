#include "pixel/layout.h"

#include <string.h>

void tp_fill_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const fill_job job = *(const fill_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.row_bytes; x += FILL_PERIOD)
            memcpy(tp_row(&job.dst, y) + x, job.pattern, TP_MIN(FILL_PERIOD, job.row_bytes - x));
}

void tp_transpose_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const transpose_job job = *(const transpose_job *)arg;
    for (s64 y = begin * TRANSPOSE_TILE; y < TP_MIN(end * TRANSPOSE_TILE, job.height); y++)
        for (s64 x = 0; x < job.width; x++)
            memcpy(tp_row(&job.dst, x) + y * job.pixel_bytes, tp_row(&job.src, y) + x * job.pixel_bytes,
                   job.pixel_bytes);
}
