/* The stages of variational refinement: robust constancy of brightness and of gradients, each normalised (Zimmer,
 * Bruhn and Weickert, 2011), and total variation that yields at the picture's edges. Each warp makes that linear. */
#ifndef TP_REFINE_H
#define TP_REFINE_H

#include "flow/planes.h"

/* Also how firmly the pixel holds to its neighbours. numbers: the weight of that; how an edge loosens it; the flow's
 * gradient, squared, under which it is no firmer. */
INLINE void stage_warp(pixel at) {
    enum { A, B, ALONG_X, ALONG_Y, U, V, MEAN, MISS, FIRMNESS };
    const real u = get(at, U), v = get(at, V), a = get(at, A), b = get_moved(at, B, u, v);
    put(at, MEAN, (a + b) * 0.5F);
    put(at, MISS, b - a);
    real change = REAL(at.job->numbers[2]);
    UNROLL
    for (int i = 0; i < 4; i++) {
        const real step = get_beside(at, U + i / 2, i % 2, 1 - i % 2) - (i / 2 ? v : u);
        change = real_fma(step, step, change);
    }
    const real edge = real_abs(get(at, ALONG_X)) + real_abs(get(at, ALONG_Y));
    put(at, FIRMNESS, at.job->numbers[0] / (real_sqrt(change) * real_fma(edge, at.job->numbers[1], 1.F)));
}

/* Sums of a * a, a * b, b * b, a * miss and b * miss. */
INLINE void add_constraint(real *sums, real weight, real a, real b, real residual) {
    sums[0] = real_fma(weight * a, a, sums[0]);
    sums[1] = real_fma(weight * a, b, sums[1]);
    sums[2] = real_fma(weight * b, b, sums[2]);
    sums[3] = real_fma(weight * a, residual, sums[3]);
    sums[4] = real_fma(weight * b, residual, sums[4]);
}

/* The bonds of a pixel to the left, right, up and down. */
INLINE void find_bonds(pixel at, int firmness, real *bonds) {
    bonds[0] = real_select(has_column(at, -1), get_near(at, firmness, -1, 0), 0.F);
    bonds[1] = real_select(has_column(at, 1), get(at, firmness), 0.F);
    bonds[2] = has_row(at, -1) ? get_near(at, firmness, 0, -1) : REAL(0.F);
    bonds[3] = has_row(at, 1) ? get(at, firmness) : REAL(0.F);
}

/* Solves each pixel's two equations for its flow, as a matrix times its neighbours' pull, plus a constant.
 * numbers: the weight of brightness; the noise in a gradient, squared; the miss, squared, that counts as none;
 * what makes second differences agree with differences of central ones. */
INLINE void stage_linearise(pixel at) {
    enum { MEAN, MISS, FIRMNESS, U, V, MATRIX, CONSTANT = MATRIX + 3 };
    const float noise = at.job->numbers[1], none = at.job->numbers[2];
    const real u = get(at, U), v = get(at, V), mean = get(at, MEAN), residual = get(at, MISS);
    const real left = get_beside(at, MEAN, -1, 0), right = get_beside(at, MEAN, 1, 0), up = get_beside(at, MEAN, 0, -1),
               down = get_beside(at, MEAN, 0, 1);
    const real x = (right - left) * 0.5F, y = (down - up) * 0.5F;
    const real xx = real_fma(mean, -2.F, left + right) * at.job->numbers[3],
               yy = real_fma(mean, -2.F, up + down) * at.job->numbers[3];
    const real xy = (get_beside(at, MEAN, 1, 1) - get_beside(at, MEAN, -1, 1) - get_beside(at, MEAN, 1, -1) +
                     get_beside(at, MEAN, -1, -1)) *
                    0.25F;
    const real residual_x = (get_beside(at, MISS, 1, 0) - get_beside(at, MISS, -1, 0)) * 0.5F,
               residual_y = (get_beside(at, MISS, 0, 1) - get_beside(at, MISS, 0, -1)) * 0.5F;

    const real seen = real_select(stays_inside(at, u, v), 1.F, 0.F), slope = real_fma(x, x, real_fma(y, y, noise));
    const real per_x = 1 / real_fma(xx, xx, real_fma(xy, xy, noise)),
               per_y = 1 / real_fma(yy, yy, real_fma(xy, xy, noise));
    const real gradient_weight =
        seen / real_sqrt(real_fma(residual_x * per_x, residual_x, real_fma(residual_y * per_y, residual_y, none)));
    real sums[5] = {0}, bonds[4];
    add_constraint(sums, seen * at.job->numbers[0] / real_sqrt(slope * real_fma(slope, none, residual * residual)), x,
                   y, residual);
    add_constraint(sums, gradient_weight * per_x, xx, xy, residual_x);
    add_constraint(sums, gradient_weight * per_y, xy, yy, residual_y);

    /* The small hold on the present flow keeps the matrix regular, whatever rounding does. */
    find_bonds(at, FIRMNESS, bonds);
    const real hold = real_fma(sums[0] + sums[2], 1e-4F, 1e-6F), bond = (bonds[0] + bonds[1]) + (bonds[2] + bonds[3]);
    const real uu = sums[0] + hold, vv = sums[2] + hold, scale = 1 / ((uu + bond) * (vv + bond) - sums[1] * sums[1]);
    const real matrix[] = {(vv + bond) * scale, -sums[1] * scale, (uu + bond) * scale};
    const real pull_u = real_fma(uu, u, real_fma(sums[1], v, -sums[3])),
               pull_v = real_fma(vv, v, real_fma(sums[1], u, -sums[4]));
    UNROLL
    for (int i = 0; i < 3; i++)
        put(at, MATRIX + i, matrix[i]);
    UNROLL
    for (int i = 0; i < 2; i++)
        put(at, CONSTANT + i, real_fma(matrix[i], pull_u, matrix[i + 1] * pull_v));
}

/* A step of Chebyshev's method: as good as red-black over-relaxation, but with whole vectors. It overwrites the flow
 * before the last. numbers: how far past the plain step to go. */
INLINE void stage_relax(pixel at) {
    enum { FIRMNESS, MATRIX, CONSTANT = MATRIX + 3, LAST = CONSTANT + 2, NEXT = LAST + 2 };
    real bonds[4], pulls[2];
    find_bonds(at, FIRMNESS, bonds);
    UNROLL
    for (int i = 0; i < 2; i++)
        pulls[i] = real_fma(bonds[0], get_beside(at, LAST + i, -1, 0), bonds[1] * get_beside(at, LAST + i, 1, 0)) +
                   real_fma(bonds[2], get_beside(at, LAST + i, 0, -1), bonds[3] * get_beside(at, LAST + i, 0, 1));
    UNROLL
    for (int i = 0; i < 2; i++) {
        const real plain =
            real_fma(get(at, MATRIX + i), pulls[0], real_fma(get(at, MATRIX + i + 1), pulls[1], get(at, CONSTANT + i)));
        put(at, NEXT + i,
            at.job->numbers[0] == 1 ? plain : real_lerp(get(at, NEXT + i), plain, REAL(at.job->numbers[0])));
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
        put(at, TO + i, real_clamp(real_median_of_nine(near), -1e5F, 1e5F));
    }
}

#endif
