#include "pixel/gray_simd.h"

INLINE void gray_rows(const gray_job job, s64 begin, s64 end, int channels) {
    for (s64 y = begin; y < end; y++) {
        const u8 *src = tp_row(&job.src, y);
        u8 *dst = tp_row(&job.dst, y);
        for (s64 x = 0; x < job.width; x += V_BYTES) {
            vu8 p[3];
            v_prefetch_ahead(src + x * channels, V_BYTES * channels);
            v_load_pixels(src + x * channels, job.width - x, channels, p);
            v_store_part(dst + x, job.width - x, v_gray(job.weights, p));
        }
    }
}

void SIMD(tp_gray)(const void *arg, s64 begin, s64 end, void *scratch) {
    const gray_job *job = arg;
    if (job->channels == 3)
        gray_rows(*job, begin, end, 3);
    else
        gray_rows(*job, begin, end, 4);
}

void SIMD(tp_luv)(const void *arg, s64 begin, s64 end, void *scratch) {
    const luv_job job = *(const luv_job *)arg;
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.width; x += V_BYTES) {
            const u8 *src = tp_row(&job.src, y) + x * job.channels;
            vu8 planes[3];
            v_prefetch_ahead(src, 4 * V_BYTES);
            v_load_pixels(src, job.width - x, job.channels == 3 ? 3 : 4, planes);
            const vs32 rgb[] = {(vs32)(job.red ? planes[2] : planes[0]), (vs32)planes[1],
                                (vs32)(job.red ? planes[0] : planes[2])};
            vu32 joined[3] = {0};
            UNROLL
            for (int shift = 0; shift < 32; shift += 8) {
                integer luv[3];
                luv_value(real_of(rgb[0] >> shift & 255), real_of(rgb[1] >> shift & 255),
                          real_of(rgb[2] >> shift & 255), luv);
                UNROLL
                for (int c = 0; c < 3; c++)
                    joined[c] |= (vu32)luv[c] << shift;
            }
            v_store_pixels(tp_row(&job.dst, y) + 3 * x, job.width - x, 3,
                           (const vu8[]){(vu8)joined[0], (vu8)joined[1], (vu8)joined[2]});
        }
}

INLINE vs16 weigh_yuv(vu16 values, int zero, int weight) {
    return v_mul_q15((vs16)((values - (u16)zero) << YUV_INPUT_SHIFT), V_SPLAT(vs16, weight));
}

/* Loads U and V for the even pixels from x, in [0], and for the odd ones, in [1]. */
INLINE void load_chroma(const yuv_job *job, s64 x, s64 y, int halved, vu16 *u, vu16 *v) {
    const u8 *u_row = tp_row(&job->u, y >> job->shift_y), *v_row = tp_row(&job->v, y >> job->shift_y);
    const s64 left = (job->width - x + halved) >> halved;
    v_tail tail;
    if (halved && job->interleaved) {
        const vu8 pairs = v_load_part(u_row + x, 2 * left);
        u[0] = u[1] = v_even(pairs);
        v[0] = v[1] = v_odd(pairs);
    } else if (halved) {
        u[0] = u[1] = v_load_u8_as_u16(v_readable(u_row + x / 2, left, V_BYTES / 2, &tail));
        v[0] = v[1] = v_load_u8_as_u16(v_readable(v_row + x / 2, left, V_BYTES / 2, &tail));
    } else if (job->interleaved) {
        vu8 quads[4] = {0};
        v_tail wide;
        const u8 *pairs = v_readable(u_row + 2 * x, 2 * left, 2 * V_BYTES, &wide);
        for (int i = 0; i < 4; i++)
            for (int lane = 0; lane < V_BYTES / 2; lane++)
                quads[i][2 * lane] = pairs[4 * lane + i];
        u[0] = (vu16)quads[0], v[0] = (vu16)quads[1], u[1] = (vu16)quads[2], v[1] = (vu16)quads[3];
    } else {
        const vu8 us = v_load_part(u_row + x, left), vs = v_load_part(v_row + x, left);
        u[0] = v_even(us), v[0] = v_even(vs), u[1] = v_odd(us), v[1] = v_odd(vs);
    }
}

INLINE void yuv_rows(const yuv_job job, s64 begin, s64 end, int halved) {
    for (s64 y = begin; y < end; y++)
        for (s64 x = 0; x < job.width; x += V_BYTES) {
            v_prefetch_ahead(tp_row(&job.y, y) + x, V_BYTES);
            const vu8 lumas = v_load_part(tp_row(&job.y, y) + x, job.width - x);
            vu16 u[2], v[2], values[2];
            vu8 planes[3];
            load_chroma(&job, x, y, halved, u, v);
            UNROLL
            for (int c = 0; c < 3; c++) {
                UNROLL
                for (int odd = 0; odd < 2; odd++) {
                    const vs16 luma = weigh_yuv(odd ? v_odd(lumas) : v_even(lumas), job.black, job.y_weight) +
                                      (1 << (YUV_TERM_BITS - 1));
                    const vs16 chroma =
                        weigh_yuv(u[odd], 128, job.u_weights[c]) + weigh_yuv(v[odd], 128, job.v_weights[c]);
                    values[odd] =
                        (vu16)v_min_s16(v_max_s16((luma + chroma) >> YUV_TERM_BITS, (vs16){0}), V_SPLAT(vs16, 255));
                }
                planes[c] = v_join(values[0], values[1]);
            }
            v_store_pixels(tp_row(&job.dst, y) + 3 * x, job.width - x, 3, planes);
        }
}

void SIMD(tp_from_yuv)(const void *arg, s64 begin, s64 end, void *scratch) {
    const yuv_job *job = arg;
    if (job->shift_x)
        yuv_rows(*job, begin, end, 1);
    else
        yuv_rows(*job, begin, end, 0);
}
