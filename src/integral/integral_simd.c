/* Two rows share the halves of each lane, and so share the shuffles of the running sum. */
#include "core/depth.h"
#include "integral/integral.h"
#include "simd/simd.h"

/* V_WORDS sums of 32 bits, or of 64 in two vectors. */
typedef struct sums {
    vu8 parts[2];
} sums;

INLINE sums widen(vu32 values, int bytes) {
    if (bytes == 4)
        return (sums){{(vu8)values}};
    return (sums){{(vu8)v_load_u32_as_u64(&values), (vu8)v_load_u32_as_u64((const u32 *)&values + V_WORDS / 2)}};
}

INLINE sums add(sums a, sums b, int bytes) {
    if (bytes == 4)
        return (sums){{(vu8)((vu32)a.parts[0] + (vu32)b.parts[0])}};
    return (sums){{(vu8)((vu64)a.parts[0] + (vu64)b.parts[0]), (vu8)((vu64)a.parts[1] + (vu64)b.parts[1])}};
}

INLINE vu32 half_of(vu32 both, int row) { return row ? both >> 16 : both & 0xffff; }

/* Makes the `count` rows of sums below `above`. */
INLINE void integrate_rows(const integral_job *job, const u8 *src, u8 *above, int count, int bytes) {
    enum { STEP = 32 };
    const s64 src_stride = job->src.stride, stride = job->dst.stride, width = job->width;
    sums before[2] = {0};
    s64 start = 0;
    for (; start + STEP <= width; start += STEP) {
        __builtin_prefetch((const void *)((uintptr_t)src + (4 + start / STEP % 2) * src_stride + start));
        UNROLL
        for (int i = 0; i < STEP; i += V_WORDS) {
            const s64 x = start + i;
            const vu32 second = count > 1 ? (vu32)v_load_u8_as_s32(src + src_stride + x) << 16 : (vu32){0};
            const vu32 pixels = (vu32)v_load_u8_as_s32(src + x) | second;
            const vu32 running = v_running_sums(pixels), whole = v_repeat_last(running);
            u8 *at = above + x * bytes;
            sums total = {{v_load(at), v_load(at + (bytes / 8) * V_BYTES)}};
            UNROLL
            for (int row = 0; row < count; row++) {
                total = add(total, add(before[row], widen(half_of(running - pixels, row), bytes), bytes), bytes);
                before[row] = add(before[row], widen(half_of(whole, row), bytes), bytes);
                if (i * bytes % 64 == 0)
                    __builtin_prefetch((const void *)((uintptr_t)at + (row + 3) * stride), 1);
                UNROLL
                for (int part = 0; part < bytes / 4; part++)
                    v_store(at + (row + 1) * stride + part * V_BYTES, total.parts[part]);
            }
        }
    }
    for (int row = 0; row < count; row++, above += stride) {
        u64 row_sum = bytes == 4 ? ((vu32)before[row].parts[0])[0] : ((vu64)before[row].parts[0])[0];
        for (s64 x = start; x <= width; x++) {
            tp_store_bits(above + stride + x * bytes, tp_load_bits(above + x * bytes, bytes) + row_sum, bytes);
            row_sum += x < width ? src[row * src_stride + x] : 0;
        }
    }
}

INLINE void integrate_plane(const integral_job job, s64 plane, int bytes) {
    const s64 from = plane * job.height, to = from + plane;
    memset(tp_row(&job.dst, to), 0, (job.width + 1) * bytes);
    s64 y = 0;
    for (; y + 2 <= job.height; y += 2)
        integrate_rows(&job, tp_row(&job.src, from + y), tp_row(&job.dst, to + y), 2, bytes);
    if (y < job.height)
        integrate_rows(&job, tp_row(&job.src, from + y), tp_row(&job.dst, to + y), 1, bytes);
}

void SIMD(tp_integral)(const void *arg, s64 begin, s64 end, void *scratch) {
    const integral_job *job = arg;
    for (s64 plane = begin; plane < end; plane++)
        if (job->sum_bytes == 4)
            integrate_plane(*job, plane, 4);
        else
            integrate_plane(*job, plane, 8);
}
