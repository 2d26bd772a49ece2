#include "pixel/resize.h"

void tp_resize_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const resize_job job = *(const resize_job *)arg;
    for (s64 y = begin * RESIZE_BAND; y < TP_MIN(end * RESIZE_BAND, job.height); y++) {
        const resize_taps down = resize_taps_at(job.down, (int)y);
        for (int x = 0; x < job.width; x++) {
            const resize_taps across = resize_taps_at(job.across, x);
            for (int c = 0; c < job.channels; c++) {
                const float sum =
                    resize_value(tp_row(&job.src, 0), job.src.stride, &across, &down, job.channels, c, job.depth);
                tp_store_narrow(tp_row(&job.dst, y), (s64)x * job.channels + c, sum * job.normalizer, job.depth);
            }
        }
    }
}
