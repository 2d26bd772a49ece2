/* The definition of dense Lucas-Kanade (Le Besnerais and Champagnat, 2005), and of the error map.
 *
 * Near its present flow (u0, v0), a pixel with the gradient (gx, gy) asks of the new flow (u, v) that
 *
 *     gx u + gy v = gx u0 + gy v0 + a(x, y) - b(x + u0, y + v0)
 *
 * Each pixel takes the least-squares solution of the equations in its window. Since an equation does not depend on the
 * window that it is used in, the normal equations are box sums of five planes: first across, then down. */
#include "flow/dense_ref.h"

enum { XX, XY, YY, X_TARGET, Y_TARGET, TERMS };

/* The part of a window that is in the picture, along one axis. */
typedef struct range {
    int first, last;
} range;

static range window_around(int centre, int reach, int size) {
    return (range){TP_MAX(centre - reach, 0), TP_MIN(centre + reach, size - 1)};
}

static void sum_across(plane from, plane to, int reach, int begin, int end) {
    for (int y = begin; y < end; y++)
        for (int x = 0; x < from.width; x++) {
            const range columns = window_around(x, reach, from.width);
            float sum = 0;
            for (int column = columns.first; column <= columns.last; column++)
                sum += *at(from, column, y);
            *at(to, x, y) = sum;
        }
}

INLINE float sum_down(plane from, int x, range rows) {
    float sum = 0;
    for (int row = rows.first; row <= rows.last; row++)
        sum += *at(from, x, row);
    return sum;
}

/* A pixel that moves out of the picture adds nothing. */
void tp_dense_equations_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane a = level_plane(job, 0), b = level_plane(job, 1);
    const plane gradient_x = level_plane(job, 2), gradient_y = level_plane(job, 3);
    const plane u = level_plane(job, 4), v = level_plane(job, 5);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            const motion flow = {*at(u, x, y), *at(v, x, y)};
            const bool is_visible = lands_inside(b, x, y, flow);
            const float gx = is_visible ? *at(gradient_x, x, y) : 0, gy = is_visible ? *at(gradient_y, x, y) : 0;
            const float target = fmaf(gx, flow.u, fmaf(gy, flow.v, *at(a, x, y) - warped(b, x, y, flow)));
            const float terms[TERMS] = {gx * gx, gx * gy, gy * gy, gx * target, gy * target};
            for (int i = 0; i < TERMS; i++)
                *at(level_plane(job, 6 + i), x, y) = terms[i];
        }
}

void tp_dense_sum_equations_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    for (int i = 0; i < TERMS; i++)
        sum_across(level_plane(job, i), level_plane(job, TERMS + i), job->reach, (int)begin, (int)end);
}

/* Cramer's rule. The damping draws the solution to the present flow, so a flat window stays where it is. */
static motion solve(const float *sums, int side, motion flow) {
    const float damping = fmaf(sums[XX] + sums[YY], RELATIVE_DAMPING, WINDOW_DAMPING * (float)(side * side));
    const float xx = sums[XX] + damping, xy = sums[XY], yy = sums[YY] + damping;
    const float x_target = fmaf(damping, flow.u, sums[X_TARGET]), y_target = fmaf(damping, flow.v, sums[Y_TARGET]);
    const float per_determinant = 1 / (xx * yy - xy * xy);
    return (motion){(yy * x_target - xy * y_target) * per_determinant,
                    (xx * y_target - xy * x_target) * per_determinant};
}

void tp_dense_solve_windows_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane u = level_plane(job, TERMS), v = level_plane(job, TERMS + 1);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            float sums[TERMS];
            for (int i = 0; i < TERMS; i++)
                sums[i] = sum_down(level_plane(job, i), x, window_around(y, job->reach, job->height));
            const motion flow = {*at(u, x, y), *at(v, x, y)}, solved = solve(sums, 2 * job->reach + 1, flow);
            *at(u, x, y) = flow.u + clamp(solved.u - flow.u, -LONGEST_STEP, LONGEST_STEP);
            *at(v, x, y) = flow.v + clamp(solved.v - flow.v, -LONGEST_STEP, LONGEST_STEP);
        }
}

/* The error map is the mean over each window of |b(x + u, y + v) - a(x, y)|, in three stages. */
void tp_dense_differences_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane a = level_plane(job, 0), b = level_plane(job, 1), u = level_plane(job, 2), v = level_plane(job, 3);
    const plane differences = level_plane(job, 4);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++)
            *at(differences, x, y) = fabsf(warped(b, x, y, (motion){*at(u, x, y), *at(v, x, y)}) - *at(a, x, y));
}

void tp_dense_sum_differences_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    sum_across(level_plane(job, 0), level_plane(job, 1), job->reach, (int)begin, (int)end);
}

void tp_dense_mean_differences_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane row_sums = level_plane(job, 0), means = level_plane(job, 1);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            const range columns = window_around(x, job->reach, job->width);
            const range rows = window_around(y, job->reach, job->height);
            const int pixels = (columns.last - columns.first + 1) * (rows.last - rows.first + 1);
            *at(means, x, y) = sum_down(row_sums, x, rows) / (float)pixels;
        }
}
