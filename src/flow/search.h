/* The stages of inverse search for SIMD and the GPU. search_ref.c defines and explains them. */
#ifndef TP_SEARCH_H
#define TP_SEARCH_H

#include "flow/planes.h"

/* A row of a patch is PARTS of these. Its columns are summed apart, and then in a fixed tree. */
#ifdef TP_VECTORS
typedef float part __attribute__((vector_size(TP_MIN(V_BYTES, 4 * PATCH))));
#define part_fma V_FMA_EIGHT
enum { PART = sizeof(part) / 4 };
#else
typedef float part;
#define part_fma fmaf
enum { PART = 1 };
#endif
enum { PARTS = PATCH / PART };

INLINE part load_part(GLOBAL const float *from) {
#ifdef TP_VECTORS
    part loaded;
    return *(part *)memcpy(&loaded, from, sizeof loaded);
#else
    return *from;
#endif
}

/* Four sums at once, since vectors share their shuffles. */
INLINE void add_columns(part sums[4][PARTS], float *totals) {
#ifdef TP_VECTORS
    v_add_eights(sums, totals);
#else
    UNROLL
    for (int i = 0; i < 4; i++)
        totals[i] = ((sums[i][0] + sums[i][1]) + (sums[i][2] + sums[i][3])) +
                    ((sums[i][4] + sums[i][5]) + (sums[i][6] + sums[i][7]));
#endif
}

typedef struct patch {
    const dense_job *job;
    GLOBAL const float *a, *b, *gradient_x, *gradient_y; /* All but `b` at the patch's corner. */
    float left, top;
    float mean_x, mean_y; /* Of the gradients. Taking them off makes brightness not matter. */
    float xx, xy, yy;     /* The inverse of their moments. */
} patch;

typedef struct match {
    float u, v, cost, step_u, step_v;
} match;

INLINE void measure_patch(patch *p) {
    const part none = {0};
    part first[4][PARTS], second[4][PARTS];
    UNROLL
    for (int i = 0; i < 4 * PARTS; i++)
        first[i / PARTS][i % PARTS] = second[i / PARTS][i % PARTS] = none;
    for (int y = 0; y < PATCH; y++) {
        UNROLL
        for (int i = 0; i < PARTS; i++) {
            const part gx = load_part(p->gradient_x + y * p->job->stride + i * PART),
                       gy = load_part(p->gradient_y + y * p->job->stride + i * PART);
            first[0][i] += gx;
            first[1][i] += gy;
            second[0][i] = part_fma(gx, gx, second[0][i]);
            second[1][i] = part_fma(gx, gy, second[1][i]);
            second[2][i] = part_fma(gy, gy, second[2][i]);
        }
    }
    float sums[4], moments[4];
    add_columns(first, sums);
    add_columns(second, moments);
    p->mean_x = sums[0] * 0x1p-6F;
    p->mean_y = sums[1] * 0x1p-6F;
    const float damping = fmaf(moments[0] + moments[2], RELATIVE_DAMPING, PATCH_DAMPING);
    const float xx = moments[0] - sums[0] * p->mean_x + damping, xy = moments[1] - sums[0] * p->mean_y,
                yy = moments[2] - sums[1] * p->mean_y + damping;
    const float scale = 1 / (xx * yy - xy * xy);
    p->xx = yy * scale;
    p->xy = -xy * scale;
    p->yy = xx * scale;
}

INLINE match try_motion(const patch *p, float u, float v) {
    const int stride = p->job->stride;
    const float x = TP_CLAMP(p->left + u, (float)-PATCH, (float)p->job->width) + PLANE_MARGIN;
    const float y = TP_CLAMP(p->top + v, (float)-PATCH, (float)p->job->height) + PLANE_MARGIN;
    GLOBAL const float *b = p->b + (((int)y - PLANE_MARGIN) * stride + (int)x - PLANE_MARGIN);
    const part none = {0}, share_x = none + (x - (float)(int)x), share_y = none + (y - (float)(int)y);
    part sums[4][PARTS], above[PARTS];
    UNROLL
    for (int i = 0; i < PARTS; i++) {
        sums[0][i] = sums[1][i] = sums[2][i] = sums[3][i] = none;
        above[i] = part_fma(load_part(b + i * PART + 1) - load_part(b + i * PART), share_x, load_part(b + i * PART));
    }
    UNROLL
    for (int at = 0; at < PATCH * PARTS; at++) {
        const int i = at % PARTS, place = at / PARTS * stride + i * PART;
        const part left = load_part(b + stride + place),
                   below = part_fma(load_part(b + stride + place + 1) - left, share_x, left);
        const part residual = part_fma(below - above[i], share_y, above[i]) - load_part(p->a + place);
        above[i] = below;
        sums[0][i] += residual;
        sums[1][i] = part_fma(residual, residual, sums[1][i]);
        sums[2][i] = part_fma(residual, load_part(p->gradient_x + place), sums[2][i]);
        sums[3][i] = part_fma(residual, load_part(p->gradient_y + place), sums[3][i]);
    }
    float totals[4];
    add_columns(sums, totals);
    const float residual_x = fmaf(-p->mean_x, totals[0], totals[2]),
                residual_y = fmaf(-p->mean_y, totals[0], totals[3]);
    const match tried = {u, v, fmaf(totals[0] * -0x1p-6F, totals[0], totals[1]),
                         fmaf(p->xx, residual_x, p->xy * residual_y), fmaf(p->xy, residual_x, p->yy * residual_y)};
    return tried;
}

INLINE GLOBAL float *motion_of(pixel at, int plane, int i, int j) {
    return plane_of(at, plane) + (TP_CLAMP(j, 0, at.job->other_height - 1) * at.job->other_stride +
                                  2 * TP_CLAMP(i, 0, at.job->other_width - 1));
}

/* Gives each patch the flow at its centre. This stage and the next take one patch at a time. */
INLINE void stage_seed_patches(pixel at) {
    enum { U, V, PATCHES };
    const int place =
        TP_MIN(PATCH_STEP * at.y, at.job->height - 1) * at.job->stride + TP_MIN(PATCH_STEP * at.x, at.job->width - 1);
    motion_of(at, PATCHES, at.x, at.y)[0] = plane_of(at, U)[place];
    motion_of(at, PATCHES, at.x, at.y)[1] = plane_of(at, V)[place];
}

/* One loop tries the patch's own motion, its four neighbours' and then the steps, so try_motion is inlined once. */
INLINE void stage_search(pixel at) {
    enum { A, B, GRADIENT_X, GRADIENT_Y, FROM, TO };
    const int left = PATCH_STEP * (at.x - 1), top = PATCH_STEP * (at.y - 1), corner = top * at.job->stride + left;
    patch p = {at.job,
               plane_of(at, A) + corner,
               plane_of(at, B),
               plane_of(at, GRADIENT_X) + corner,
               plane_of(at, GRADIENT_Y) + corner,
               (float)left,
               (float)top,
               0,
               0,
               0,
               0,
               0};
    measure_patch(&p);
    match best = {0, 0, 0, 0, 0};
    NO_UNROLL
    for (int turn = 0; turn < 5 + SEARCH_STEPS; turn++) {
        const int reach = turn == 0 ? 0 : turn & 1 ? at.job->reach : -at.job->reach;
        GLOBAL const float *candidate =
            motion_of(at, FROM, at.x + (turn < 3 ? reach : 0), at.y + (turn < 3 ? 0 : reach));
        const float u = turn < 5 ? candidate[0] : best.u - TP_CLAMP(best.step_u, -LONGEST_STEP, LONGEST_STEP),
                    v = turn < 5 ? candidate[1] : best.v - TP_CLAMP(best.step_v, -LONGEST_STEP, LONGEST_STEP);
        const float change = fabsf(u - best.u) + fabsf(v - best.v);
        if (turn && turn < 5 && change < DISTINCT_MOTION)
            continue;
        if (turn >= 5 && change < SHORTEST_STEP)
            break;
        const match tried = try_motion(&p, u, v);
        if (!turn || tried.cost < best.cost)
            best = tried;
        else if (turn >= 5)
            break;
    }
    motion_of(at, TO, at.x, at.y)[0] = best.u;
    motion_of(at, TO, at.x, at.y)[1] = best.v;
}

/* Each pixel takes the mean of its patches' motions, weighted by how well they suit it. */
INLINE void stage_densify(pixel at) {
    enum { A, B, PATCHES, U, V };
    real u = REAL(0.F), v = REAL(0.F), weights = REAL(0.F);
    UNROLL
    for (int i = 0; i < 4; i++) {
        real motion[2];
        real_gather_pairs(plane_of(at, PATCHES) + (at.y / PATCH_STEP + i / 2) * at.job->other_stride,
                          2 * ((columns_of(at) >> 2) + i % 2), motion);
        const real residual = get_warped(at, B, motion[0], motion[1]) - get(at, A),
                   weight = 1 / real_fma(residual, residual, DENSIFY_NOISE);
        u = real_fma(weight, motion[0], u);
        v = real_fma(weight, motion[1], v);
        weights += weight;
    }
    put(at, U, u / weights);
    put(at, V, v / weights);
}

#endif
