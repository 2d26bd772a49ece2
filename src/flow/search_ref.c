/* The definition of dense inverse search (Kroeger, Timofte, Dai and Van Gool, 2016).
 *
 * Each patch of the first picture looks for the motion at which the second matches it best, apart from a change of
 * brightness. Its Gauss-Newton steps use the first picture's gradients, so their matrix is inverted only once.
 * A patch also tries its neighbours' motions. It takes them from the previous pass, so the order of patches does not
 * matter. In the end, each pixel takes a weighted mean of the motions of the patches that cover it. */
#include "flow/dense_ref.h"

enum { PATCH_PIXELS = PATCH * PATCH };

typedef struct square {
    float values[PATCH][PATCH];
} square;

typedef struct patch {
    int left, top;
    square pixels, gradient_x, gradient_y;
    float mean_x, mean_y;                     /* Of the gradients. */
    float inverse_xx, inverse_xy, inverse_yy; /* Of the matrix of the steps. */
} patch;

typedef struct match {
    motion flow;
    float cost;
    motion step; /* What to subtract from `flow` next. */
} match;

/* Patches reach into the margin, which is filled in all planes that they read. */
static square read_square(plane from, int left, int top) {
    square read;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            read.values[y][x] = *at(from, left + x, top + y);
    return read;
}

/* A sum over a square goes down each column, and then adds the columns in pairs. */
static float add_in_pairs(const float *columns) {
    return ((columns[0] + columns[1]) + (columns[2] + columns[3])) +
           ((columns[4] + columns[5]) + (columns[6] + columns[7]));
}

static float sum(const square *a) {
    float columns[PATCH] = {0};
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            columns[x] += a->values[y][x];
    return add_in_pairs(columns);
}

static float dot(const square *a, const square *b) {
    float columns[PATCH] = {0};
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            columns[x] = fmaf(a->values[y][x], b->values[y][x], columns[x]);
    return add_in_pairs(columns);
}

/* The matrix holds the gradients' moments about their means, which is what makes brightness not matter. */
static void invert_matrix(patch *p) {
    const float sum_x = sum(&p->gradient_x), sum_y = sum(&p->gradient_y);
    const float squares_x = dot(&p->gradient_x, &p->gradient_x), squares_y = dot(&p->gradient_y, &p->gradient_y);
    p->mean_x = sum_x / PATCH_PIXELS;
    p->mean_y = sum_y / PATCH_PIXELS;
    const float damping = fmaf(squares_x + squares_y, RELATIVE_DAMPING, PATCH_DAMPING);
    const float xx = squares_x - sum_x * p->mean_x + damping, yy = squares_y - sum_y * p->mean_y + damping;
    const float xy = dot(&p->gradient_x, &p->gradient_y) - sum_x * p->mean_y;
    const float per_determinant = 1 / (xx * yy - xy * xy);
    p->inverse_xx = yy * per_determinant;
    p->inverse_xy = -xy * per_determinant;
    p->inverse_yy = xx * per_determinant;
}

/* The second picture under the moved patch, less the patch. */
static square find_residuals(const patch *p, plane b, motion flow) {
    /* Counted from the margin's corner, the position is positive, so that the casts round down. */
    const float moved_x = clamp((float)p->left + flow.u, -PATCH, (float)b.width) + PLANE_MARGIN;
    const float moved_y = clamp((float)p->top + flow.v, -PATCH, (float)b.height) + PLANE_MARGIN;
    const int left = (int)moved_x - PLANE_MARGIN, top = (int)moved_y - PLANE_MARGIN;
    const float fraction_x = moved_x - (float)(int)moved_x, fraction_y = moved_y - (float)(int)moved_y;

    float rows[PATCH + 1][PATCH];
    for (int y = 0; y <= PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            rows[y][x] = lerp(*at(b, left + x, top + y), *at(b, left + x + 1, top + y), fraction_x);
    square residuals;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            residuals.values[y][x] = lerp(rows[y][x], rows[y + 1][x], fraction_y) - p->pixels.values[y][x];
    return residuals;
}

/* The cost is the sum of the squared residuals about their mean. */
static match evaluate(const patch *p, plane b, motion flow) {
    const square residuals = find_residuals(p, b, flow);
    const float total = sum(&residuals);
    const float cost = fmaf(-total / PATCH_PIXELS, total, dot(&residuals, &residuals));
    const float slope_x = fmaf(-p->mean_x, total, dot(&residuals, &p->gradient_x));
    const float slope_y = fmaf(-p->mean_y, total, dot(&residuals, &p->gradient_y));
    const motion step = {fmaf(p->inverse_xx, slope_x, p->inverse_xy * slope_y),
                         fmaf(p->inverse_xy, slope_x, p->inverse_yy * slope_y)};
    return (match){flow, cost, step};
}

static float distance(motion a, motion b) { return fabsf(a.u - b.u) + fabsf(a.v - b.v); }

/* A grid has u and v side by side. Beyond its edges, it repeats them. */
static motion get_motion(plane grid, int i, int j) {
    const float *pair = at(grid, 2 * TP_CLAMP(i, 0, grid.width - 1), TP_CLAMP(j, 0, grid.height - 1));
    return (motion){pair[0], pair[1]};
}

static void set_motion(plane grid, int i, int j, motion flow) {
    *at(grid, 2 * i, j) = flow.u;
    *at(grid, 2 * i + 1, j) = flow.v;
}

/* The best of the motions that patch (i, j) and four neighbours had after the previous pass. */
static match propagate(const patch *p, plane b, plane grid, int i, int j, int reach) {
    const motion neighbours[] = {get_motion(grid, i + reach, j), get_motion(grid, i - reach, j),
                                 get_motion(grid, i, j + reach), get_motion(grid, i, j - reach)};
    match best = evaluate(p, b, get_motion(grid, i, j));
    for (size_t n = 0; n < TP_COUNT(neighbours); n++) {
        if (distance(neighbours[n], best.flow) < DISTINCT_MOTION)
            continue;
        const match tried = evaluate(p, b, neighbours[n]);
        if (tried.cost < best.cost)
            best = tried;
    }
    return best;
}

/* Takes Gauss-Newton steps for as long as they lower the cost. */
static motion descend(const patch *p, plane b, match best) {
    for (int step = 0; step < SEARCH_STEPS; step++) {
        const motion next = {best.flow.u - clamp(best.step.u, -LONGEST_STEP, LONGEST_STEP),
                             best.flow.v - clamp(best.step.v, -LONGEST_STEP, LONGEST_STEP)};
        if (distance(next, best.flow) < SHORTEST_STEP)
            break;
        const match tried = evaluate(p, b, next);
        if (tried.cost >= best.cost)
            break;
        best = tried;
    }
    return best.flow;
}

/* Each patch starts with the flow at its centre. */
void tp_dense_seed_patches_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane u = level_plane(job, 0), v = level_plane(job, 1), grid = other_plane(job, 2);
    for (int j = (int)begin; j < end; j++)
        for (int i = 0; i < grid.width; i++) {
            const int x = PATCH_STEP * i, y = PATCH_STEP * j;
            set_motion(grid, i, j, (motion){nearest(u, x, y), nearest(v, x, y)});
        }
}

/* One pass, from one grid of motions to another. */
void tp_dense_search_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane a = level_plane(job, 0), b = level_plane(job, 1);
    const plane gradient_x = level_plane(job, 2), gradient_y = level_plane(job, 3);
    const plane previous = other_plane(job, 4), next = other_plane(job, 5);
    for (int j = (int)begin; j < end; j++)
        for (int i = 0; i < next.width; i++) {
            patch p = {.left = PATCH_STEP * (i - 1), .top = PATCH_STEP * (j - 1)};
            p.pixels = read_square(a, p.left, p.top);
            p.gradient_x = read_square(gradient_x, p.left, p.top);
            p.gradient_y = read_square(gradient_y, p.left, p.top);
            invert_matrix(&p);
            set_motion(next, i, j, descend(&p, b, propagate(&p, b, previous, i, j, job->reach)));
        }
}

/* A patch weighs more at a pixel where its motion leaves a smaller residual. */
void tp_dense_densify_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane a = level_plane(job, 0), b = level_plane(job, 1), grid = other_plane(job, 2);
    const plane u = level_plane(job, 3), v = level_plane(job, 4);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            float sum_u = 0, sum_v = 0, weights = 0;
            for (int j = y / PATCH_STEP; j <= y / PATCH_STEP + 1; j++)
                for (int i = x / PATCH_STEP; i <= x / PATCH_STEP + 1; i++) {
                    const motion flow = get_motion(grid, i, j);
                    const float residual = warped(b, x, y, flow) - *at(a, x, y);
                    const float weight = 1 / fmaf(residual, residual, DENSIFY_NOISE);
                    sum_u = fmaf(weight, flow.u, sum_u);
                    sum_v = fmaf(weight, flow.v, sum_v);
                    weights += weight;
                }
            *at(u, x, y) = sum_u / weights;
            *at(v, x, y) = sum_v / weights;
        }
}
