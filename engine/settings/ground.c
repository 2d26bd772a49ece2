/* The direct linear transformation, on normalized points (Hartley, 1997). */
#include "settings/ground.h"

#include <libavutil/common.h>
#include <math.h>

enum { UNKNOWNS = 8 };
static const double least_pivot = 1e-6, least_flatness = 2e-3, nearest_horizon = 0.02;

/* Moves points to around 0, at a mean distance of 1. */
typedef struct normalization {
    double x, y, scale;
} normalization;

/* `side` is 0 for the pixels, and 2 for the ground. */
static normalization normalization_of(const shape_list *points, int side) {
    normalization made = {0};
    const double count = (double)points->count;
    for (size_t i = 0; i < points->count; i++) {
        made.x += points->polygons[i].xy[side] / count;
        made.y += points->polygons[i].xy[side + 1] / count;
    }
    for (size_t i = 0; i < points->count; i++)
        made.scale += hypot(points->polygons[i].xy[side] - made.x, points->polygons[i].xy[side + 1] - made.y) / count;
    return made;
}

static void add_equation(double sums[UNKNOWNS][UNKNOWNS + 1], const double *row) {
    for (int i = 0; i < UNKNOWNS; i++)
        for (int k = 0; k <= UNKNOWNS; k++)
            sums[i][k] += row[i] * row[k];
}

/* The matrix is symmetric and not negative, so its rows need no swapping. Leaves the solution in the last column. */
static bool solve(double sums[UNKNOWNS][UNKNOWNS + 1]) {
    for (int i = 0; i < UNKNOWNS; i++) {
        if (!(sums[i][i] > least_pivot))
            return false;
        for (int k = UNKNOWNS; k >= i; k--)
            sums[i][k] /= sums[i][i];
        for (int row = 0; row < UNKNOWNS; row++)
            for (int k = UNKNOWNS; row != i && k >= i; k--)
                sums[row][k] -= sums[row][i] * sums[i][k];
    }
    return true;
}

static bool fit_normalized(const shape_list *points, normalization from, normalization to, double h[3][3]) {
    double sums[UNKNOWNS][UNKNOWNS + 1] = {0};
    for (size_t i = 0; i < points->count; i++) {
        const double *xy = points->polygons[i].xy;
        const double x = (xy[0] - from.x) / from.scale, y = (xy[1] - from.y) / from.scale;
        const double u = (xy[2] - to.x) / to.scale, v = (xy[3] - to.y) / to.scale;
        add_equation(sums, (const double[]){x, y, 1, 0, 0, 0, -u * x, -u * y, u});
        add_equation(sums, (const double[]){0, 0, 0, x, y, 1, -v * x, -v * y, v});
    }
    const bool is_solved = solve(sums);
    for (int i = 0; i < 9; i++)
        h[i / 3][i % 3] = i < UNKNOWNS ? sums[i][UNKNOWNS] : 1;
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += h[0][i] * (h[1][(i + 1) % 3] * h[2][(i + 2) % 3] - h[1][(i + 2) % 3] * h[2][(i + 1) % 3]);
    return is_solved && fabs(determinant) > least_flatness;
}

ground_point on_ground(const ground_plane *ground, double x, double y) {
    double place[3];
    for (int i = 0; i < 3; i++)
        place[i] = ground->matrix[i][0] * x + ground->matrix[i][1] * y + ground->matrix[i][2];
    return place[2] > nearest_horizon ? (ground_point){place[0] / place[2], place[1] / place[2]}
                                      : (ground_point){NAN, NAN};
}

outcome fit_ground(const shape_list *points, ground_plane *out) {
    *out = (ground_plane){.points = points->count};
    if (!points->count)
        return DONE;
    if (points->count < 4)
        return fail(TRIPOD_WRONG_USAGE, "--ground needs four or more points, and has %zu", points->count);
    const normalization from = normalization_of(points, 0), to = normalization_of(points, 2);
    double(*h)[3] = out->matrix;
    if (!fit_normalized(points, from, to, h))
        return fail(TRIPOD_WRONG_USAGE, "the points of --ground give no plane: four of them must have no three on one "
                                        "line, and be in the same order in the picture and on the ground");
    for (int i = 0; i < 3; i++) {
        h[0][i] = h[0][i] * to.scale + h[2][i] * to.x;
        h[1][i] = h[1][i] * to.scale + h[2][i] * to.y;
    }
    for (int i = 0; i < 3; i++) {
        h[i][0] /= from.scale;
        h[i][1] /= from.scale;
        h[i][2] -= h[i][0] * from.x + h[i][1] * from.y;
    }
    double squares = 0;
    for (size_t i = 0; i < points->count; i++) {
        const double *xy = points->polygons[i].xy;
        const ground_point fitted = on_ground(out, xy[0], xy[1]);
        squares += pow(fitted.x - xy[2], 2) + pow(fitted.y - xy[3], 2);
    }
    out->extent_m = to.scale;
    out->error_m = sqrt(squares / (double)points->count);
    return isnan(squares)
               ? fail(TRIPOD_WRONG_USAGE, "the points of --ground give no plane, since its horizon would lie "
                                          "among them: two places are probably swapped")
               : DONE;
}
