#include "pixel/pyramid.h"

void tp_pyr_down_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const pyramid_job job = *(const pyramid_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < (job.width + 1) / 2; x++)
            for (int c = 0; c < job.channels; c++)
                pyramid_value(&job, tp_row(&job.src, 0), tp_row(&job.dst, y), x, y, c, job.depth);
}
