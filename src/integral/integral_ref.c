#include "core/depth.h"
#include "integral/integral.h"

#include <string.h>

void tp_integral_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const integral_job job = *(const integral_job *)arg;
    const int bytes = job.sum_bytes;
    for (s64 plane = begin; plane < end; plane++) {
        u8 *above = tp_row(&job.dst, plane * (job.height + 1));
        memset(above, 0, (job.width + 1) * bytes);
        for (s64 y = 0; y < job.height; y++, above += job.dst.stride) {
            u64 row_sum = 0;
            for (s64 x = 0; x <= job.width; x++) {
                row_sum += x ? tp_row(&job.src, plane * job.height + y)[x - 1] : 0;
                tp_store_bits(above + job.dst.stride + x * bytes, tp_load_bits(above + x * bytes, bytes) + row_sum,
                              bytes);
            }
        }
    }
}
