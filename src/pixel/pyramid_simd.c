/* An output row takes two passes: five source rows into a row of sums, then along that. */
#include "pixel/pyramid.h"
#include "simd/depth.h"

enum { MARGIN = 128 };

INLINE void find_rows(const pyramid_job *job, s64 y, const u8 **rows) {
    UNROLL
    for (int i = 0; i < 5; i++)
        rows[i] = tp_row(&job->src, pyramid_mirror(2 * y + i - 2, job->height));
}

/* The next output row needs two more. */
INLINE void prefetch_rows(const pyramid_job *job, const u8 *const *rows, s64 at) {
    __builtin_prefetch((const void *)((uintptr_t)rows[4] + job->src.stride + at));
    __builtin_prefetch((const void *)((uintptr_t)rows[4] + 2 * job->src.stride + at));
}

/* With even and odd columns apart, no lane has to move, and no unwanted pixel is blurred. */
static void gray_row(const pyramid_job job, s64 y, u16 *even, u16 *odd) {
    const u8 *rows[5];
    find_rows(&job, y, rows);
    for (s64 x = 0; x < job.width; x += V_BYTES) {
        vu8 v[5];
        prefetch_rows(&job, rows, x);
        UNROLL
        for (int i = 0; i < 5; i++)
            v[i] = v_load_part(rows[i] + x, job.width - x);
        /* A whole lane is even + 256 odd, so its blur needs no masks. */
        const vu16 odds = PYRAMID_BLUR(v_odd(v[0]), v_odd(v[1]), v_odd(v[2]), v_odd(v[3]), v_odd(v[4]));
        v_store(odd + x / 2, (vu8)odds);
        v_store(even + x / 2,
                (vu8)(PYRAMID_BLUR((vu16)v[0], (vu16)v[1], (vu16)v[2], (vu16)v[3], (vu16)v[4]) - (odds << 8)));
    }
    const s64 beyond[] = {-2, -1, job.width, job.width + 1}, width = (job.width + 1) / 2;
    for (int i = 0; i < 4; i++) {
        const s64 x = beyond[i], inside = pyramid_mirror(x, job.width);
        (x & 1 ? odd : even)[x >> 1] = (inside & 1 ? odd : even)[inside >> 1];
    }
    for (s64 x = 0; x < width; x += V_BYTES) {
        vs16 halves[2];
        UNROLL
        for (int i = 0; i < 2; i++) {
            const u16 *e = even + x + i * V_BYTES / 2, *o = odd + x + i * V_BYTES / 2;
            halves[i] = (vs16)((PYRAMID_BLUR((vu16)v_load(e - 1), (vu16)v_load(o - 1), (vu16)v_load(e), (vu16)v_load(o),
                                             (vu16)v_load(e + 1)) +
                                128) >>
                               8);
        }
        v_store_part(tp_row(&job.dst, y) + x, width - x, v_pack_u8(halves[0], halves[1]));
    }
}

/* Sums of integers are twice as wide as the values. */
INLINE int sum_bytes(int depth) { return depth == TRIPOD_F32 ? 4 : 2 * tp_depth_bytes(depth); }

INLINE vu8 splat_sums(u64 value, int depth) {
    return sum_bytes(depth) == 2   ? (vu8)V_SPLAT(vu16, value)
           : sum_bytes(depth) == 4 ? (vu8)V_SPLAT(vu32, value)
                                   : (vu8)V_SPLAT(vu64, value);
}

INLINE vu8 load_as_sums(const u8 *from, int depth) {
    const vu8 widened = depth == TRIPOD_F32   ? v_load(from)
                        : depth == TRIPOD_S32 ? (vu8)v_load_u32_as_u64(from)
                        : depth >= TRIPOD_U16 ? (vu8)v_load_u16_as_s32(from)
                                              : (vu8)v_load_u8_as_u16(from);
    return widened ^ splat_sums(tp_sign_bit(depth), depth);
}

#define BLUR_AS(type, v) PYRAMID_BLUR((type)v[0], (type)v[1], (type)v[2], (type)v[3], (type)v[4])

INLINE vu8 blur(const vu8 *v, int depth) {
    return depth == TRIPOD_F32   ? (vu8)BLUR_AS(vf32, v)
           : depth == TRIPOD_S32 ? (vu8)BLUR_AS(vu64, v)
           : depth >= TRIPOD_U16 ? (vu8)BLUR_AS(vu32, v)
                                 : (vu8)BLUR_AS(vu16, v);
}

/* Stores a vector's worth of results. */
INLINE void store_results(u8 *to, vu8 sums, int depth) {
    const vu8 bias = splat_sums(tp_sign_bit(depth), depth);
    if (depth == TRIPOD_F32) {
        v_store(to, (vu8)v_narrow_bits((vf32)sums * 0x1p-8F, depth));
    } else if (depth == TRIPOD_S32) {
        const half_s32 results = __builtin_convertvector((((vu64)sums + 128) >> 8) ^ (vu64)bias, half_s32);
        memcpy(to, &results, sizeof results);
    } else if (depth >= TRIPOD_U16) {
        v_store_s32_as_16(to, (((vs32)sums + 128) >> 8) ^ (vs32)bias);
    } else {
        const vs16 results = (vs16)((((vu16)sums + 128) >> 8) ^ (vu16)bias);
        v_store(to, v_pack_u8(results, results));
    }
}

INLINE void keep_even_pixels(const u8 *from, u8 *to, s64 width, int bytes) {
    /* One wider move is faster than two narrow ones. The next pixel overwrites what is too much. */
    const int moved = bytes % 3 ? bytes : bytes / 3 * 4;
    for (s64 x = 0; x < width - 1; x++)
        memcpy(to + x * bytes, from + 2 * x * bytes, moved);
    memcpy(to + (width - 1) * bytes, from + 2 * (width - 1) * bytes, bytes);
}

INLINE void any_row(const pyramid_job job, s64 y, u8 *sums, u8 *blurred, int depth) {
    const int bytes = tp_depth_bytes(depth), wide = sum_bytes(depth), lanes = V_BYTES / wide,
              pixel = wide * job.channels;
    const s64 count = job.width * job.channels, width = (job.width + 1) / 2;
    const u8 *rows[5];
    vu8 v[5];
    find_rows(&job, y, rows);
    for (s64 i = 0; i < count; i += lanes) {
        v_tail tail;
        prefetch_rows(&job, rows, i * bytes);
        UNROLL
        for (int k = 0; k < 5; k++)
            v[k] = load_as_sums(v_readable(rows[k] + i * bytes, (count - i) * bytes, lanes * bytes, &tail), depth);
        v_store(sums + i * wide, blur(v, depth));
    }
    const s64 beyond[] = {-2, -1, job.width, job.width + 1};
    for (int i = 0; i < 4; i++)
        memcpy(sums + beyond[i] * pixel, sums + pyramid_mirror(beyond[i], job.width) * pixel, pixel);
    for (s64 i = 0; i < count; i += lanes) {
        UNROLL
        for (int k = 0; k < 5; k++)
            v[k] = v_load(sums + i * wide + (k - 2) * pixel);
        store_results(blurred + i * bytes, blur(v, depth), depth);
    }
    switch (job.channels) {
    case 1: keep_even_pixels(blurred, tp_row(&job.dst, y), width, bytes); break;
    case 2: keep_even_pixels(blurred, tp_row(&job.dst, y), width, 2 * bytes); break;
    case 3: keep_even_pixels(blurred, tp_row(&job.dst, y), width, 3 * bytes); break;
    default: keep_even_pixels(blurred, tp_row(&job.dst, y), width, 4 * bytes);
    }
}

void SIMD(tp_pyr_down)(const void *arg, s64 begin, s64 end, void *scratch) {
    const pyramid_job *job = arg;
    u8 *first = (u8 *)scratch + MARGIN, *second = first + pyramid_row_scratch(job);
    for (s64 y = begin; y < end; y++)
        if (job->depth == TRIPOD_U8 && job->channels == 1)
            gray_row(*job, y, (u16 *)first, (u16 *)second);
        else
            PYRAMID_FOR_DEPTH(job->depth, any_row(*job, y, first, second, DEPTH));
}
