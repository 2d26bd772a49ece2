/* The stages of dense Lucas-Kanade and of the error map for SIMD and the GPU. windows_ref.c defines them. */
#ifndef TP_WINDOWS_H
#define TP_WINDOWS_H

#include "flow/planes.h"

/* With no weight where the pixel leaves the picture. */
INLINE void stage_equations(pixel at) {
    enum { A, B, GRADIENT_X, GRADIENT_Y, U, V, TERMS };
    const real u = get(at, U), v = get(at, V);
    const real gx = real_select(stays_inside(at, u, v), get(at, GRADIENT_X), 0.F),
               gy = real_select(stays_inside(at, u, v), get(at, GRADIENT_Y), 0.F);
    const real right = real_fma(gx, u, real_fma(gy, v, get(at, A) - get_warped(at, B, u, v)));
    const real terms[] = {gx * gx, gx * gy, gy * gy, gx * right, gy * right};
    UNROLL
    for (int i = 0; i < 5; i++)
        put(at, TERMS + i, terms[i]);
}

INLINE void sum_across(pixel at, int planes) {
    real sums[5] = {0};
    for (int dx = -at.job->reach; dx <= at.job->reach; dx++) {
        UNROLL
        for (int i = 0; i < planes; i++)
            sums[i] += real_select(has_column(at, dx), get_near(at, i, dx, 0), 0.F);
    }
    UNROLL
    for (int i = 0; i < planes; i++)
        put(at, planes + i, sums[i]);
}

INLINE void sum_down(pixel at, int planes, real *sums) {
    for (int dy = TP_MAX(-at.job->reach, -at.y); dy <= TP_MIN(at.job->reach, at.job->height - 1 - at.y); dy++) {
        UNROLL
        for (int i = 0; i < planes; i++)
            sums[i] += get_near(at, i, 0, dy);
    }
}

INLINE void stage_sum_equations(pixel at) { sum_across(at, 5); }

INLINE void stage_solve_windows(pixel at) {
    enum { U = 5, V };
    real sums[5] = {0};
    sum_down(at, 5, sums);
    const int side = 2 * at.job->reach + 1;
    const real damping = real_fma(sums[0] + sums[2], RELATIVE_DAMPING, WINDOW_DAMPING * (float)(side * side));
    const real u = get(at, U), v = get(at, V);
    const real xx = sums[0] + damping, xy = sums[1], yy = sums[2] + damping, x = real_fma(damping, u, sums[3]),
               y = real_fma(damping, v, sums[4]);
    const real scale = 1 / (xx * yy - xy * xy);
    put(at, U, u + real_clamp((yy * x - xy * y) * scale - u, -LONGEST_STEP, LONGEST_STEP));
    put(at, V, v + real_clamp((xx * y - xy * x) * scale - v, -LONGEST_STEP, LONGEST_STEP));
}

INLINE void stage_differences(pixel at) {
    enum { A, B, U, V, TO };
    put(at, TO, real_abs(get_warped(at, B, get(at, U), get(at, V)) - get(at, A)));
}

INLINE void stage_sum_differences(pixel at) { sum_across(at, 1); }

INLINE void stage_mean_differences(pixel at) {
    enum { TO = 1 };
    const int reach = at.job->reach, rows = TP_MIN(at.y + reach, at.job->height - 1) - TP_MAX(at.y - reach, 0) + 1;
    const real x = real_of(columns_of(at)), last = REAL((float)(at.job->width - 1));
    real sum = REAL(0.F);
    sum_down(at, 1, &sum);
    put(at, TO, sum / ((real_min(x + (float)reach, last) - real_max(x - (float)reach, REAL(0.F)) + 1) * (float)rows));
}

#endif
