/* Dense flow's stages for SIMD and the GPU, each written for the LANES pixels from (x, y). This file has what they
 * share, and the stages that planes_ref.c defines. Lanes past a row's end work on leftovers in the margin. */
#ifndef TP_PLANES_H
#define TP_PLANES_H

#include "flow/dense.h"
#include "simd/lanes.h"

typedef struct pixel {
    const dense_job *job;
    GLOBAL float *memory;
    int x, y;
} pixel;

INLINE GLOBAL float *plane_of(pixel at, int plane) { return at.memory + at.job->planes[plane]; }
INLINE GLOBAL float *place_in(pixel at, int plane) { return plane_of(at, plane) + (at.y * at.job->stride + at.x); }
INLINE real get(pixel at, int plane) { return real_load(place_in(at, plane)); }
INLINE void put(pixel at, int plane, real value) { real_store(place_in(at, plane), value); }
INLINE integer columns_of(pixel at) { return at.x + LANE_NUMBERS; }

/* For a plane whose margin is filled. */
INLINE real get_near(pixel at, int plane, int dx, int dy) {
    return real_load(place_in(at, plane) + (dy * at.job->stride + dx));
}

INLINE integer has_column(pixel at, int dx) {
    return (columns_of(at) + dx >= 0) & (columns_of(at) + dx < at.job->width);
}
INLINE bool has_row(pixel at, int dy) { return at.y + dy >= 0 && at.y + dy < at.job->height; }

/* An adjacent pixel. At an edge the pixel stands in for it. */
INLINE real get_beside(pixel at, int plane, int dx, int dy) {
    dy = dy && has_row(at, dy) ? dy : 0;
    return dx ? real_select(has_column(at, dx), get_near(at, plane, dx, dy), get_near(at, plane, 0, dy))
              : get_near(at, plane, 0, dy);
}

/* Bilinear, with the edges repeated. The last row and column come with a share of 0, but must be finite. */
INLINE real sample(GLOBAL const float *plane, int width, int height, int stride, real x, real y) {
    x = real_clamp(x, 0, (float)(width - 1));
    y = real_clamp(y, 0, (float)(height - 1));
    const integer left = integer_of(x), top = integer_of(y), place = top * stride + left;
    const real share_x = x - real_of(left), share_y = y - real_of(top);
    real above[2], below[2];
    real_gather_pairs(plane, place, above);
    real_gather_pairs(plane + stride, place, below);
    return real_lerp(real_lerp(above[0], above[1], share_x), real_lerp(below[0], below[1], share_x), share_y);
}

/* A picture, whose margin is filled, where the pixel moves to. */
INLINE real get_warped(pixel at, int plane, real u, real v) {
    return sample(plane_of(at, plane), at.job->width, at.job->height, at.job->stride, real_of(columns_of(at)) + u,
                  (float)at.y + v);
}

INLINE integer stays_inside(pixel at, real u, real v) {
    const real x = real_of(columns_of(at)) + u, y = (float)at.y + v;
    return (x >= -0.5F) & (y >= -0.5F) & (x <= (float)at.job->width - 0.5F) & (y <= (float)at.job->height - 0.5F);
}

/* Copies two planes, and fills the copies' margins. NaN and huge values become 0. */
INLINE void stage_pad(pixel at) {
    enum { FROM = 0, TO = 2 };
    UNROLL
    for (int i = 0; i < 2; i++) {
        GLOBAL const float *row = plane_of(at, FROM + i) + TP_CLAMP(at.y, 0, at.job->height - 1) * at.job->stride;
        const real edge = real_select(columns_of(at) < 0, row[0], row[at.job->width - 1]);
        const real value = real_select(has_column(at, 0), real_load(row + at.x), edge);
        put(at, TO + i, real_select(real_abs(value) < LARGEST_VALUE, value, 0.F));
    }
}

/* Of a padded picture; 0 in the margin. */
INLINE void stage_gradients(pixel at) {
    enum { PICTURE, GRADIENT_X, GRADIENT_Y };
    real x = REAL(0.F), y = REAL(0.F);
    if (has_row(at, 0) && at.x > -LANES && at.x < at.job->width) {
        const real falling = get_near(at, PICTURE, 1, 1) - get_near(at, PICTURE, -1, -1),
                   rising = get_near(at, PICTURE, 1, -1) - get_near(at, PICTURE, -1, 1);
        x = real_fma(get_near(at, PICTURE, 1, 0) - get_near(at, PICTURE, -1, 0), 0.3125F,
                     (falling + rising) * 0.09375F);
        y = real_fma(get_near(at, PICTURE, 0, 1) - get_near(at, PICTURE, 0, -1), 0.3125F,
                     (falling - rising) * 0.09375F);
    }
    put(at, GRADIENT_X, real_select(has_column(at, 0), x, 0.F));
    put(at, GRADIENT_Y, real_select(has_column(at, 0), y, 0.F));
}

/* Scales a padded flow of the other size to this level. */
INLINE void stage_rescale(pixel at) {
    enum { FROM = 0, TO = 2 };
    const dense_job *job = at.job;
    const real x = real_fma(real_of(columns_of(at)) + 0.5F, job->source_step[0], -0.5F),
               y = REAL(fmaf((float)at.y + 0.5F, job->source_step[1], -0.5F));
    UNROLL
    for (int i = 0; i < 2; i++)
        put(at, TO + i,
            sample(plane_of(at, FROM + i), job->other_width, job->other_height, job->other_stride, x, y) *
                job->scale[i]);
}

/* Between planes of u and v and one of pairs, which has twice the stride. */
INLINE void stage_split(pixel at) {
    enum { PAIRS, TO };
    real pair[2];
    real_gather_pairs(plane_of(at, PAIRS) + 2 * (s64)at.y * at.job->stride, 2 * columns_of(at), pair);
    UNROLL
    for (int i = 0; i < 2; i++)
        put(at, TO + i, pair[i] * at.job->scale[i]);
}

INLINE void stage_join(pixel at) {
    enum { FROM = 0, PAIRS = 2 };
    GLOBAL float *to = plane_of(at, PAIRS) + 2 * ((s64)at.y * at.job->stride + at.x);
    UNROLL
    for (int i = 0; i < 2 * LANES; i++)
        to[i] = place_in(at, FROM + i % 2)[i / 2] * at.job->scale[i % 2];
}

#endif
