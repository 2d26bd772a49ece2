#include "pixel/layout.h"
#include "simd/simd.h"

void SIMD(tp_fill)(const void *arg, s64 begin, s64 end, void *scratch) {
    const fill_job job = *(const fill_job *)arg;
    vu8 pattern[2 * FILL_PERIOD / V_BYTES];
    for (int i = 0; i < 2; i++)
        memcpy((u8 *)pattern + i * FILL_PERIOD, job.pattern, FILL_PERIOD);
    for (s64 y = begin; y < end; y++) {
        u8 *to = tp_row(&job.dst, y), *row_end = to + job.row_bytes;
        for (; row_end - to >= (s64)sizeof pattern; to += sizeof pattern) {
            UNROLL
            for (size_t i = 0; i < TP_COUNT(pattern); i++)
                v_store(to + i * V_BYTES, pattern[i]);
        }
        memcpy(to, pattern, row_end - to);
    }
}

/* V_WORDS columns, each as long as a vector. Small pixels are first stacked into words. */
INLINE void transpose_block(const u8 *from, s64 from_stride, u8 *to, s64 to_stride, int bytes) {
    vu32 rows[V_WORDS];
    vu8 columns[V_WORDS];
    UNROLL
    for (int i = 0; bytes < 4 && i < V_WORDS; i++) {
        rows[i] = (vu32){0};
        UNROLL
        for (int k = 0; k < 4 / bytes; k++) {
            const u8 *row = from + (i * 4 / bytes + k) * from_stride;
            rows[i] |= (vu32)(bytes == 1 ? v_load_u8_as_s32(row) : v_load_u16_as_s32(row)) << 8 * bytes * k;
        }
    }
    v_load_transposed(bytes < 4 ? (const u8 *)rows : from, bytes < 4 ? V_BYTES : from_stride, columns);
    UNROLL
    for (int i = 0; i < V_WORDS; i++) {
        __builtin_prefetch((const void *)((uintptr_t)to + (i + 2 * V_WORDS) * to_stride), 1);
        v_store(to + i * to_stride, columns[i]);
    }
}

INLINE void transpose_bands(const transpose_job *job, s64 begin, s64 end, int bytes) {
    const int tall = bytes <= 4 && bytes != 3 ? V_BYTES / bytes : 0;
    for (s64 top = begin * TRANSPOSE_TILE; top < end * TRANSPOSE_TILE; top += TRANSPOSE_TILE) {
        const s64 bottom = TP_MIN(top + TRANSPOSE_TILE, job->height);
        const bool has_blocks = tall && bottom - top >= tall;
        s64 x = 0;
        for (; has_blocks && x + V_WORDS <= job->width; x += V_WORDS) {
            /* As much of the next band as this step takes of this one, in the order of memory. */
            const s64 fetched = x * TRANSPOSE_TILE;
            for (s64 at = fetched; at < fetched + V_WORDS * TRANSPOSE_TILE; at += 64 / bytes)
                __builtin_prefetch(
                    (const void *)((uintptr_t)tp_row(&job->src, top) + TRANSPOSE_TILE * job->src.stride + at * bytes));
            for (s64 y = top; y < bottom; y += tall) {
                /* The last block overlaps the one before it. */
                const s64 start = TP_MIN(y, bottom - tall);
                transpose_block(tp_row(&job->src, start) + x * bytes, job->src.stride,
                                tp_row(&job->dst, x) + start * bytes, job->dst.stride, bytes);
            }
        }
        for (; x < job->width; x++)
            for (s64 y = top; y < bottom; y++)
                memcpy(tp_row(&job->dst, x) + y * bytes, tp_row(&job->src, y) + x * bytes, bytes);
    }
}

void SIMD(tp_transpose)(const void *arg, s64 begin, s64 end, void *scratch) {
    const transpose_job job = *(const transpose_job *)arg;
    switch (job.pixel_bytes) {
    case 1: transpose_bands(&job, begin, end, 1); break;
    case 2: transpose_bands(&job, begin, end, 2); break;
    case 3: transpose_bands(&job, begin, end, 3); break;
    case 4: transpose_bands(&job, begin, end, 4); break;
    case 6: transpose_bands(&job, begin, end, 6); break;
    case 8: transpose_bands(&job, begin, end, 8); break;
    case 12: transpose_bands(&job, begin, end, 12); break;
    case 16: transpose_bands(&job, begin, end, 16); break;
    case 24: transpose_bands(&job, begin, end, 24); break;
    default: transpose_bands(&job, begin, end, 32);
    }
}
