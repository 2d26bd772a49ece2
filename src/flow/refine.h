/* The stages of variational refinement for SIMD and the GPU. refine_ref.c defines and explains them. */
#ifndef TP_REFINE_H
#define TP_REFINE_H

#include "flow/planes.h"

INLINE void stage_warp(pixel at) {
    enum { A, B, GRADIENT_X, GRADIENT_Y, U, V, MEAN, RESIDUAL, DIFFUSIVITY };
    const real u = get(at, U), v = get(at, V), a = get(at, A), b = get_warped(at, B, u, v);
    put(at, MEAN, (a + b) * 0.5F);
    put(at, RESIDUAL, b - a);
    real variation = REAL(FLOW_EPSILON);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const real step = get_beside(at, U + i / 2, i % 2, 1 - i % 2) - (i / 2 ? v : u);
        variation = real_fma(step, step, variation);
    }
    const real edge = real_abs(get(at, GRADIENT_X)) + real_abs(get(at, GRADIENT_Y));
    put(at, DIFFUSIVITY, SMOOTHNESS / (real_sqrt(variation) * real_fma(edge, EDGE_WEIGHT, 1.F)));
}

/* Sums of a * a, a * b, b * b, a * residual and b * residual. */
INLINE void add_constraint(real *sums, real weight, real a, real b, real residual) {
    sums[0] = real_fma(weight * a, a, sums[0]);
    sums[1] = real_fma(weight * a, b, sums[1]);
    sums[2] = real_fma(weight * b, b, sums[2]);
    sums[3] = real_fma(weight * a, residual, sums[3]);
    sums[4] = real_fma(weight * b, residual, sums[4]);
}

/* The weights of the neighbours to the left, right, up and down. */
INLINE void find_couplings(pixel at, int diffusivity, real *couplings) {
    couplings[0] = real_select(has_column(at, -1), get_near(at, diffusivity, -1, 0), 0.F);
    couplings[1] = real_select(has_column(at, 1), get(at, diffusivity), 0.F);
    couplings[2] = has_row(at, -1) ? get_near(at, diffusivity, 0, -1) : REAL(0.F);
    couplings[3] = has_row(at, 1) ? get(at, diffusivity) : REAL(0.F);
}

INLINE void stage_linearise(pixel at) {
    enum { MEAN, RESIDUAL, DIFFUSIVITY, U, V, MATRIX, CONSTANT = MATRIX + 3 };
    const float noise = GRADIENT_NOISE, epsilon = RESIDUAL_EPSILON;
    const real u = get(at, U), v = get(at, V), mean = get(at, MEAN), residual = get(at, RESIDUAL);
    const real left = get_beside(at, MEAN, -1, 0), right = get_beside(at, MEAN, 1, 0), up = get_beside(at, MEAN, 0, -1),
               down = get_beside(at, MEAN, 0, 1);
    const real x = (right - left) * 0.5F, y = (down - up) * 0.5F;
    const real xx = real_fma(mean, -2.F, left + right) * CURVATURE_GAIN,
               yy = real_fma(mean, -2.F, up + down) * CURVATURE_GAIN;
    const real xy = (get_beside(at, MEAN, 1, 1) - get_beside(at, MEAN, -1, 1) - get_beside(at, MEAN, 1, -1) +
                     get_beside(at, MEAN, -1, -1)) *
                    0.25F;
    const real residual_x = (get_beside(at, RESIDUAL, 1, 0) - get_beside(at, RESIDUAL, -1, 0)) * 0.5F,
               residual_y = (get_beside(at, RESIDUAL, 0, 1) - get_beside(at, RESIDUAL, 0, -1)) * 0.5F;

    const real visible = real_select(stays_inside(at, u, v), 1.F, 0.F), norm = real_fma(x, x, real_fma(y, y, noise));
    const real per_x = 1 / real_fma(xx, xx, real_fma(xy, xy, noise)),
               per_y = 1 / real_fma(yy, yy, real_fma(xy, xy, noise));
    const real gradient_weight = visible / real_sqrt(real_fma(residual_x * per_x, residual_x,
                                                              real_fma(residual_y * per_y, residual_y, epsilon)));
    real sums[5] = {0}, couplings[4];
    add_constraint(sums, visible * BRIGHTNESS_WEIGHT / real_sqrt(norm * real_fma(norm, epsilon, residual * residual)),
                   x, y, residual);
    add_constraint(sums, gradient_weight * per_x, xx, xy, residual_x);
    add_constraint(sums, gradient_weight * per_y, xy, yy, residual_y);

    find_couplings(at, DIFFUSIVITY, couplings);
    const real damping = real_fma(sums[0] + sums[2], PIXEL_RELATIVE_DAMPING, PIXEL_DAMPING),
               coupling = (couplings[0] + couplings[1]) + (couplings[2] + couplings[3]);
    const real uu = sums[0] + damping, vv = sums[2] + damping,
               scale = 1 / ((uu + coupling) * (vv + coupling) - sums[1] * sums[1]);
    const real matrix[] = {(vv + coupling) * scale, -sums[1] * scale, (uu + coupling) * scale};
    const real fixed_u = real_fma(uu, u, real_fma(sums[1], v, -sums[3])),
               fixed_v = real_fma(vv, v, real_fma(sums[1], u, -sums[4]));
    UNROLL
    for (int i = 0; i < 3; i++)
        put(at, MATRIX + i, matrix[i]);
    UNROLL
    for (int i = 0; i < 2; i++)
        put(at, CONSTANT + i, real_fma(matrix[i], fixed_u, matrix[i + 1] * fixed_v));
}

/* Chebyshev's method converges as fast as red-black over-relaxation, but works on whole vectors. */
INLINE void stage_relax(pixel at) {
    enum { DIFFUSIVITY, MATRIX, CONSTANT = MATRIX + 3, LAST = CONSTANT + 2, NEXT = LAST + 2 };
    real couplings[4], neighbours[2];
    find_couplings(at, DIFFUSIVITY, couplings);
    UNROLL
    for (int i = 0; i < 2; i++)
        neighbours[i] =
            real_fma(couplings[0], get_beside(at, LAST + i, -1, 0), couplings[1] * get_beside(at, LAST + i, 1, 0)) +
            real_fma(couplings[2], get_beside(at, LAST + i, 0, -1), couplings[3] * get_beside(at, LAST + i, 0, 1));
    UNROLL
    for (int i = 0; i < 2; i++) {
        const real jacobi = real_fma(get(at, MATRIX + i), neighbours[0],
                                     real_fma(get(at, MATRIX + i + 1), neighbours[1], get(at, CONSTANT + i)));
        put(at, NEXT + i, at.job->omega == 1 ? jacobi : real_lerp(get(at, NEXT + i), jacobi, REAL(at.job->omega)));
    }
}

INLINE void stage_median(pixel at) {
    enum { FROM = 0, TO = 2 };
    UNROLL
    for (int i = 0; i < 2; i++) {
        real near[9];
        UNROLL
        for (int k = 0; k < 9; k++)
            near[k] = get_beside(at, FROM + i, k % 3 - 1, k / 3 - 1);
        put(at, TO + i, real_clamp(real_median_of_nine(near), -LARGEST_VALUE, LARGEST_VALUE));
    }
}

#endif
