/* The definition of variational refinement, with the normalised data terms of Zimmer, Bruhn and Weickert (2011).
 *
 * The flow minimises the sum of three robust terms, each of the form sqrt(error^2 + epsilon): a pixel keeps its
 * brightness, it keeps its gradient, and its flow is like its neighbours'. One round
 *
 *   warps       the second picture by the present flow;
 *   linearises  the terms about that flow, which leaves two linear equations for each pixel;
 *   relaxes     those equations a few times;
 *   filters     the flow with a 3x3 median, which removes outliers. */
#include "flow/dense_ref.h"

/* The squared gradient of the flow, by forward differences, with its epsilon. */
static float flow_variation(plane u, plane v, int x, int y) {
    const float differences[] = {nearest(u, x, y + 1) - *at(u, x, y), nearest(u, x + 1, y) - *at(u, x, y),
                                 nearest(v, x, y + 1) - *at(v, x, y), nearest(v, x + 1, y) - *at(v, x, y)};
    float variation = FLOW_EPSILON;
    for (size_t i = 0; i < TP_COUNT(differences); i++)
        variation = fmaf(differences[i], differences[i], variation);
    return variation;
}

/* Makes the mean and the difference of the two aligned pictures, and the diffusivity. That is how strongly a pixel is
 * tied to its neighbours on the right and below, and it is low at edges of the flow or of the picture. */
void tp_dense_warp_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane a = level_plane(job, 0), b = level_plane(job, 1);
    const plane gradient_x = level_plane(job, 2), gradient_y = level_plane(job, 3);
    const plane u = level_plane(job, 4), v = level_plane(job, 5);
    const plane mean = level_plane(job, 6), residual = level_plane(job, 7), diffusivity = level_plane(job, 8);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            const float first = *at(a, x, y), second = warped(b, x, y, (motion){*at(u, x, y), *at(v, x, y)});
            const float edge = fabsf(*at(gradient_x, x, y)) + fabsf(*at(gradient_y, x, y));
            *at(mean, x, y) = (first + second) / 2;
            *at(residual, x, y) = second - first;
            *at(diffusivity, x, y) = SMOOTHNESS / (sqrtf(flow_variation(u, v, x, y)) * fmaf(edge, EDGE_WEIGHT, 1));
        }
}

/* The aligned pictures' derivatives at a pixel. The residual is the derivative in time, t. */
typedef struct derivatives {
    float x, y, t, xx, xy, yy, xt, yt;
} derivatives;

static derivatives differentiate(plane mean, plane residual, int x, int y) {
    const float centre = *at(mean, x, y), left = nearest(mean, x - 1, y), right = nearest(mean, x + 1, y);
    const float up = nearest(mean, x, y - 1), down = nearest(mean, x, y + 1);
    const float corners = nearest(mean, x + 1, y + 1) - nearest(mean, x - 1, y + 1) - nearest(mean, x + 1, y - 1) +
                          nearest(mean, x - 1, y - 1);
    return (derivatives){
        .x = (right - left) / 2,
        .y = (down - up) / 2,
        .t = *at(residual, x, y),
        .xx = fmaf(centre, -2, left + right) * CURVATURE_GAIN,
        .xy = corners / 4,
        .yy = fmaf(centre, -2, up + down) * CURVATURE_GAIN,
        .xt = (nearest(residual, x + 1, y) - nearest(residual, x - 1, y)) / 2,
        .yt = (nearest(residual, x, y + 1) - nearest(residual, x, y - 1)) / 2,
    };
}

/* The normal equations of a pixel's data terms, for the change (du, dv) of its flow. */
typedef struct motion_tensor {
    float uu, uv, vv, ut, vt;
} motion_tensor;

/* Adds the constraint a du + b dv + t = 0. */
static void add_constraint(motion_tensor *tensor, float weight, float a, float b, float t) {
    tensor->uu = fmaf(weight * a, a, tensor->uu);
    tensor->uv = fmaf(weight * a, b, tensor->uv);
    tensor->vv = fmaf(weight * b, b, tensor->vv);
    tensor->ut = fmaf(weight * a, t, tensor->ut);
    tensor->vt = fmaf(weight * b, t, tensor->vt);
}

/* Each constraint is divided by its squared gradient, so that strong edges do not outweigh the rest. It is also divided
 * by the root of its present error, which is how least squares stands in for the robust term. */
static motion_tensor data_terms(derivatives d) {
    const float norm = fmaf(d.x, d.x, fmaf(d.y, d.y, GRADIENT_NOISE));
    const float brightness_weight = BRIGHTNESS_WEIGHT / sqrtf(norm * fmaf(norm, RESIDUAL_EPSILON, d.t * d.t));

    const float per_norm_x = 1 / fmaf(d.xx, d.xx, fmaf(d.xy, d.xy, GRADIENT_NOISE));
    const float per_norm_y = 1 / fmaf(d.yy, d.yy, fmaf(d.xy, d.xy, GRADIENT_NOISE));
    const float gradient_weight =
        1 / sqrtf(fmaf(d.xt * per_norm_x, d.xt, fmaf(d.yt * per_norm_y, d.yt, RESIDUAL_EPSILON)));

    motion_tensor tensor = {0};
    add_constraint(&tensor, brightness_weight, d.x, d.y, d.t);
    add_constraint(&tensor, gradient_weight * per_norm_x, d.xx, d.xy, d.xt);
    add_constraint(&tensor, gradient_weight * per_norm_y, d.xy, d.yy, d.yt);
    return tensor;
}

/* The weights of a pixel's four neighbours in the smoothness term. */
typedef struct couplings {
    float left, right, up, down;
} couplings;

INLINE couplings couplings_at(plane diffusivity, int x, int y) {
    return (couplings){.left = x > 0 ? *at(diffusivity, x - 1, y) : 0,
                       .right = x + 1 < diffusivity.width ? *at(diffusivity, x, y) : 0,
                       .up = y > 0 ? *at(diffusivity, x, y - 1) : 0,
                       .down = y + 1 < diffusivity.height ? *at(diffusivity, x, y) : 0};
}

/* With J the 2x2 part of the tensor, c the couplings and f0 the present flow, a pixel's new flow f satisfies
 *
 *     (J + sum of c) f = J f0 - (ut, vt) + sum of c * the neighbour's f
 *
 * This stores the inverse of the matrix on the left, and its product with the part of the right side that is fixed. */
void tp_dense_linearise_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane mean = level_plane(job, 0), residual = level_plane(job, 1), diffusivity = level_plane(job, 2);
    const plane u = level_plane(job, 3), v = level_plane(job, 4);
    const plane inverse_uu = level_plane(job, 5), inverse_uv = level_plane(job, 6), inverse_vv = level_plane(job, 7);
    const plane constant_u = level_plane(job, 8), constant_v = level_plane(job, 9);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            const motion flow = {*at(u, x, y), *at(v, x, y)};
            /* A pixel that moves out of the picture only follows its neighbours. */
            motion_tensor j = {0};
            if (lands_inside(mean, x, y, flow))
                j = data_terms(differentiate(mean, residual, x, y));
            /* This keeps the matrix invertible, whatever rounding does. */
            const float damping = fmaf(j.uu + j.vv, PIXEL_RELATIVE_DAMPING, PIXEL_DAMPING);
            j.uu += damping;
            j.vv += damping;

            const couplings c = couplings_at(diffusivity, x, y);
            const float coupling = (c.left + c.right) + (c.up + c.down);
            const float per_determinant = 1 / ((j.uu + coupling) * (j.vv + coupling) - j.uv * j.uv);
            const float uu = (j.vv + coupling) * per_determinant, vv = (j.uu + coupling) * per_determinant;
            const float uv = -j.uv * per_determinant;
            const float fixed_u = fmaf(j.uu, flow.u, fmaf(j.uv, flow.v, -j.ut));
            const float fixed_v = fmaf(j.vv, flow.v, fmaf(j.uv, flow.u, -j.vt));
            *at(inverse_uu, x, y) = uu;
            *at(inverse_uv, x, y) = uv;
            *at(inverse_vv, x, y) = vv;
            *at(constant_u, x, y) = fmaf(uu, fixed_u, uv * fixed_v);
            *at(constant_v, x, y) = fmaf(uv, fixed_u, vv * fixed_v);
        }
}

INLINE float sum_neighbours(plane flow, couplings c, int x, int y) {
    return fmaf(c.left, nearest(flow, x - 1, y), c.right * nearest(flow, x + 1, y)) +
           fmaf(c.up, nearest(flow, x, y - 1), c.down * nearest(flow, x, y + 1));
}

/* One step of Chebyshev's method. A Jacobi step solves each pixel's equations with its neighbours' last flow. The new
 * flow lies `omega` of the way from the flow before the last, which it overwrites, to that solution. */
void tp_dense_relax_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane diffusivity = level_plane(job, 0);
    const plane inverse_uu = level_plane(job, 1), inverse_uv = level_plane(job, 2), inverse_vv = level_plane(job, 3);
    const plane constant_u = level_plane(job, 4), constant_v = level_plane(job, 5);
    const plane last_u = level_plane(job, 6), last_v = level_plane(job, 7);
    const plane next_u = level_plane(job, 8), next_v = level_plane(job, 9);
    const bool is_first_step = job->omega == 1;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            const couplings c = couplings_at(diffusivity, x, y);
            const float sum_u = sum_neighbours(last_u, c, x, y), sum_v = sum_neighbours(last_v, c, x, y);
            const float uu = *at(inverse_uu, x, y), uv = *at(inverse_uv, x, y), vv = *at(inverse_vv, x, y);
            const float u = fmaf(uu, sum_u, fmaf(uv, sum_v, *at(constant_u, x, y)));
            const float v = fmaf(uv, sum_u, fmaf(vv, sum_v, *at(constant_v, x, y)));
            *at(next_u, x, y) = is_first_step ? u : lerp(*at(next_u, x, y), u, job->omega);
            *at(next_v, x, y) = is_first_step ? v : lerp(*at(next_v, x, y), v, job->omega);
        }
}

static float least(const float *three) { return TP_MIN(TP_MIN(three[0], three[1]), three[2]); }
static float greatest(const float *three) { return TP_MAX(TP_MAX(three[0], three[1]), three[2]); }
static float middle(const float *three) {
    const float low = TP_MIN(three[0], three[1]), high = TP_MAX(three[0], three[1]);
    return TP_MAX(low, TP_MIN(high, three[2]));
}

/* The median of nine is the middle one of: the greatest of the rows' least values, the middle of their middle values,
 * and the least of their greatest. Unlike a sort, this also settles which of 0 and -0 comes out. */
static float median_around(plane from, int x, int y) {
    float lows[3], middles[3], highs[3];
    for (int i = 0; i < 3; i++) {
        const float row[] = {nearest(from, x - 1, y + i - 1), nearest(from, x, y + i - 1),
                             nearest(from, x + 1, y + i - 1)};
        lows[i] = least(row);
        middles[i] = middle(row);
        highs[i] = greatest(row);
    }
    return middle((const float[]){greatest(lows), middle(middles), least(highs)});
}

void tp_dense_median_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    for (int i = 0; i < 2; i++) {
        const plane from = level_plane(job, i), to = level_plane(job, 2 + i);
        for (int y = (int)begin; y < end; y++)
            for (int x = 0; x < job->width; x++)
                *at(to, x, y) = clamp(median_around(from, x, y), -LARGEST_VALUE, LARGEST_VALUE);
    }
}
