/* The order of dense flow's stages, from the smallest level to the largest. */
#include "flow/dense.h"

#include "flow/levels.h"

#include <stdlib.h>
#include <tripod/reduce.h>

/* The working planes, each of which serves every level. The stages take turns with those from TERMS on. */
enum {
    A,
    B,
    GRADIENT_X,
    GRADIENT_Y,
    FLOW,
    OTHER_FLOW = FLOW + 2,
    PADDED_FLOW = OTHER_FLOW + 2,
    TERMS = PADDED_FLOW + 2,
    PLANES = TERMS + 10
};
enum { MEAN = TERMS, RESIDUAL, DIFFUSIVITY, MATRIX, CONSTANT = MATRIX + 3, PATCHES = TERMS, PAIRS = TERMS };
enum { MOST_LEVELS = 16, SMALLEST_SIDE = 12 };

typedef struct preset {
    int finest;             /* The last level to work on, where 0 is the pictures' size. */
    int passes;             /* Of inverse search, at each level. */
    int warps, relaxations; /* Rounds of refinement at each level, and steps in each round. */
} preset;

static const preset presets[] = {[TRIPOD_FLOW_DIS] = {1, 2, 3, 8},
                                 [TRIPOD_FLOW_DIS_FAST] = {2, 2, 2, 6},
                                 [TRIPOD_FLOW_DIS_ACCURATE] = {0, 3, 5, 10},
                                 [TRIPOD_FLOW_LK] = {0}};

/* Chebyshev's method needs to know by how much a Jacobi step shrinks the slowest error. */
static const float spectral_radius_squared = 0.98F;

typedef struct level {
    int width, height, stride;
    s64 pictures[2]; /* Where they have their (0, 0). */
} level;

struct tripod_flow {
    tripod_context *ctx;
    tripod_flow_params params;
    tp_buffer memory;
    tripod_image gray;

    /* Of the current call. */
    level levels[MOST_LEVELS];
    const level *at;
    s64 plane_floats;
    int flow, other_flow; /* The planes of u, with those of v after them. */
};

static const tripod_flow_params default_params = {
    .struct_size = sizeof default_params, .window = 13, .levels = 3, .iterations = 6};

tripod_status tripod_flow_defaults(tripod_flow_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

tripod_status tripod_flow_create(tripod_context *ctx, const tripod_flow_params *given, tripod_flow **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_flow_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "method", params.method, TRIPOD_FLOW_DIS, TRIPOD_FLOW_LK));
    TP_TRY(TP_CHECK_RANGE(ctx, "order", params.order, TRIPOD_BGR, TRIPOD_RGB));
    TP_TRY(TP_CHECK_RANGE(ctx, "window", params.window, 3, 2 * PLANE_MARGIN - 1));
    TP_TRY(TP_CHECK_RANGE(ctx, "levels", params.levels, 0, TP_MOST_LEVELS));
    TP_TRY(TP_CHECK_RANGE(ctx, "iterations", params.iterations, 1, 100));
    if (params.window % 2 == 0)
        return TP_REFUSE(ctx, "window is %d, but must be odd", params.window);
    TP_TRY(tp_check_black_and_white(ctx, params.black, params.white));
    TP_TRY(tp_check_features(ctx, TP_HAS_EXACT_DIVISION | TP_HAS_DENORMALS));
    *out = malloc(sizeof **out);
    if (!*out)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a flow");
    **out = (tripod_flow){.ctx = ctx, .params = params};
    return TRIPOD_OK;
}

void tripod_flow_destroy(tripod_flow *flow) {
    if (!flow)
        return;
    tp_release(flow->ctx, &flow->memory);
    tripod_image_destroy(flow->ctx, &flow->gray);
    free(flow);
}

static s64 floats_of(const level *of) { return (s64)of->stride * (of->height + 2 * PLANE_MARGIN + 1); }
static s64 origin_of(const level *of) { return (s64)of->stride * PLANE_MARGIN + PLANE_MARGIN; }

/* `largest` is the largest level that is worked on. */
static tripod_status lay_out(tripod_flow *flow, const tripod_image *picture, int count, int largest) {
    for (int i = 0; i < count; i++) {
        level *made = &flow->levels[i];
        made->width = (int)TP_CEIL_DIV(picture->width, 1 << i);
        made->height = (int)TP_CEIL_DIV(picture->height, 1 << i);
        made->stride = TP_ROUND_UP(made->width, 16) + 2 * PLANE_MARGIN;
    }
    /* Five cache lines more keep the planes out of each other's sets. */
    flow->plane_floats = TP_ROUND_UP(floats_of(&flow->levels[largest]), 1024) + 80;
    s64 used = PLANES * flow->plane_floats;
    for (int i = 0; i < 2 * count; i++) {
        flow->levels[i / 2].pictures[i % 2] = used + origin_of(&flow->levels[i / 2]);
        used += floats_of(&flow->levels[i / 2]);
    }
    return tp_reserve(flow->ctx, &flow->memory, TP_ON_DEVICE, used * sizeof(float));
}

static s64 plane(const tripod_flow *flow, int number) { return number * flow->plane_floats + origin_of(flow->at); }

static tripod_image image_at(const tripod_flow *flow, const level *of, s64 origin, int channels) {
    return (tripod_image){
        flow->ctx->device.info.kind, TRIPOD_F32, channels,   flow->memory.memory,
        origin * sizeof(float),      of->width,  of->height, (s64)sizeof(float) * channels * of->stride};
}

static tripod_status run(tripod_flow *flow, tp_cpu_kernel *cpu, const tp_gpu_kernel *gpu, dense_job job) {
    job.memory = tp_plane_in(&flow->memory, 0, 0);
    job.width = flow->at->width;
    job.height = flow->at->height;
    job.stride = flow->at->stride;
    const bool takes_patches = job.columns;
    job.columns = takes_patches ? job.columns : job.width - 2 * job.first;
    job.rows = takes_patches ? job.rows : job.height - 2 * job.first;
    if (tp_on_gpu(flow->ctx))
        return tp_launch(flow->ctx, gpu, (s64)job.columns * job.rows, &job);
    return tp_parallel(flow->ctx, cpu, &job, job.rows, job.columns * (takes_patches ? 2048 : 32), 0);
}

/* Takes the job's planes, in the order in which the stage numbers them, and then its other fields. */
#define RUN(name, ...)                                                                                       \
    do {                                                                                                     \
        static const tp_gpu_kernel kernel = TP_GPU_KERNEL(dense, dense_##name, dense_job, 1);                \
        TP_TRY(run(flow, TP_PICK(flow->ctx, tp_dense_##name), &kernel, (dense_job){.planes = __VA_ARGS__})); \
    } while (0)
#define ONE(number) plane(flow, number)
#define TWO(number) ONE(number), ONE((number) + 1)
#define FIVE(number) TWO(number), TWO((number) + 2), ONE((number) + 4)

static void swap_flows(tripod_flow *flow) {
    const int last = flow->flow;
    flow->flow = flow->other_flow;
    flow->other_flow = last;
}

static tripod_status make_gray(tripod_flow *flow, const tripod_image *picture, const tripod_image *to) {
    tripod_context *ctx = flow->ctx;
    const tp_stretch stretch = tp_stretch_to(255, picture->depth, flow->params.black, flow->params.white);
    if (picture->channels == 1)
        return tripod_convert(ctx, picture, stretch.scale, stretch.offset, to);
    if (picture->depth == TRIPOD_U8) {
        TP_TRY(tp_reserve_image(ctx, &flow->gray, TP_ON_DEVICE, picture->width, picture->height, TRIPOD_U8, 1));
        TP_TRY(tripod_gray(ctx, picture, flow->params.order, &flow->gray));
        return tripod_convert(ctx, &flow->gray, 1, 0, to);
    }
    tripod_tensor colours = tripod_image_as_tensor(picture);
    const tripod_tensor gray = tripod_image_as_tensor(to);
    colours.shape[2] = 3;
    TP_TRY(tripod_reduce_tensor(ctx, &colours, TRIPOD_MEAN, &gray));
    return tripod_convert(ctx, to, stretch.scale, stretch.offset, to);
}

static tripod_status make_levels(tripod_flow *flow, const tripod_image *picture, int which, int count) {
    tripod_image larger = image_at(flow, flow->levels, flow->levels->pictures[which], 1);
    TP_TRY(make_gray(flow, picture, &larger));
    for (int i = 1; i < count; i++) {
        const tripod_image smaller = image_at(flow, &flow->levels[i], flow->levels[i].pictures[which], 1);
        TP_TRY(tripod_resize(flow->ctx, &larger, TRIPOD_AREA, &smaller));
        larger = smaller;
    }
    return TRIPOD_OK;
}

/* Sets the flow of the current level from a field of the pictures' size, or to none. */
static tripod_status take_field(tripod_flow *flow, const tripod_image *field) {
    const tripod_image pairs = image_at(flow, flow->at, ONE(PAIRS), 2);
    TP_TRY(field ? tripod_resize(flow->ctx, field, TRIPOD_AREA, &pairs)
                 : tripod_fill(flow->ctx, (double[]){0, 0}, &pairs));
    RUN(split, {ONE(PAIRS), TWO(flow->other_flow)},
        .scale = {(float)pairs.width / (float)flow->levels->width, (float)pairs.height / (float)flow->levels->height});
    RUN(pad, {TWO(flow->other_flow), TWO(flow->flow)});
    return TRIPOD_OK;
}

static tripod_status give_field(tripod_flow *flow, const tripod_image *field) {
    const tripod_image pairs = image_at(flow, flow->at, ONE(PAIRS), 2);
    RUN(join, {TWO(flow->flow), ONE(PAIRS)},
        .scale = {(float)field->width / (float)pairs.width, (float)field->height / (float)pairs.height});
    return flow->at == flow->levels ? tripod_copy(flow->ctx, &pairs, field)
                                    : tripod_resize(flow->ctx, &pairs, TRIPOD_BILINEAR, field);
}

static tripod_status enter_larger_level(tripod_flow *flow) {
    RUN(pad, {TWO(flow->flow), TWO(PADDED_FLOW)}, .first = -PLANE_MARGIN);
    const s64 padded[] = {TWO(PADDED_FLOW)};
    const level *from = flow->at--, *to = flow->at;
    const float across = (float)from->width / (float)to->width, down = (float)from->height / (float)to->height;
    RUN(rescale, {padded[0], padded[1], TWO(flow->flow)}, .other_width = from->width, .other_height = from->height,
        .other_stride = from->stride, .source_step = {across, down}, .scale = {1 / across, 1 / down});
    return TRIPOD_OK;
}

static tripod_status pad_pictures(tripod_flow *flow) {
    RUN(pad, {flow->at->pictures[0], flow->at->pictures[1], TWO(A)}, .first = -PLANE_MARGIN);
    return TRIPOD_OK;
}

static tripod_status solve_windows(tripod_flow *flow) {
    const int window = flow->params.window;
    for (int i = 0; i < flow->params.iterations; i++) {
        RUN(equations, {TWO(A), TWO(GRADIENT_X), TWO(flow->flow), FIVE(TERMS)});
        RUN(sum_equations, {FIVE(TERMS), FIVE(TERMS + 5)}, .reach = window / 2);
        RUN(solve_windows, {FIVE(TERMS + 5), TWO(flow->flow)}, .reach = window / 2);
    }
    return TRIPOD_OK;
}

static tripod_status search(tripod_flow *flow, int passes) {
    const int across = TP_CEIL_DIV(flow->at->width, PATCH_STEP) + 1,
              down = TP_CEIL_DIV(flow->at->height, PATCH_STEP) + 1;
#define GRID .other_width = across, .other_height = down, .other_stride = flow->at->stride
    RUN(seed_patches, {TWO(flow->flow), ONE(PATCHES)}, GRID, .columns = across, .rows = down);
    for (int pass = 0; pass < passes; pass++)
        RUN(search, {TWO(A), TWO(GRADIENT_X), ONE(PATCHES + pass % 2), ONE(PATCHES + 1 - pass % 2)}, GRID,
            .columns = across, .rows = down, .reach = pass % 2 ? 1 : 3);
    RUN(densify, {TWO(A), ONE(PATCHES + passes % 2), TWO(flow->flow)}, GRID);
    return TRIPOD_OK;
}

static tripod_status refine(tripod_flow *flow, preset with) {
    for (int warp = 0; warp < with.warps; warp++) {
        RUN(warp, {TWO(A), TWO(GRADIENT_X), TWO(flow->flow), TWO(MEAN), ONE(DIFFUSIVITY)});
        RUN(linearise, {TWO(MEAN), ONE(DIFFUSIVITY), TWO(flow->flow), FIVE(MATRIX)});
        float omega = 1;
        for (int i = 0; i < with.relaxations; i++) {
            RUN(relax, {ONE(DIFFUSIVITY), FIVE(MATRIX), TWO(flow->flow), TWO(flow->other_flow)}, .omega = omega);
            omega = 1 / (1 - spectral_radius_squared * (i ? omega / 4 : 0.5F));
            swap_flows(flow);
        }
        RUN(median, {TWO(flow->flow), TWO(flow->other_flow)});
        swap_flows(flow);
    }
    return TRIPOD_OK;
}

static tripod_status measure_errors(tripod_flow *flow, const tripod_image *field, const tripod_image *errors) {
    flow->at = flow->levels;
    TP_TRY(take_field(flow, field));
    TP_TRY(pad_pictures(flow));
    RUN(differences, {TWO(A), TWO(flow->flow), ONE(TERMS)});
    RUN(sum_differences, {TWO(TERMS)}, .reach = flow->params.window / 2);
    RUN(mean_differences, {ONE(TERMS + 1), ONE(TERMS)}, .reach = flow->params.window / 2);
    const tripod_image means = image_at(flow, flow->at, ONE(TERMS), 1);
    return tripod_copy(flow->ctx, &means, errors);
}

tripod_status tripod_flow_compute(tripod_flow *flow, const tripod_image *a, const tripod_image *b,
                                  const tripod_image *initial, const tripod_image *field, const tripod_image *errors) {
    if (!flow)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = flow->ctx;
    TP_TRY(tp_check_flow_picture(ctx, "a", a));
    TP_TRY(tp_check_flow_picture(ctx, "b", b));
    TP_TRY(tp_check_same_pictures(ctx, a, b));
    TP_TRY(tp_check_matching(ctx, "the field", field, a, TRIPOD_F32, 2));
    TP_TRY(initial ? tp_check_matching(ctx, "the initial field", initial, a, TRIPOD_F32, 2) : TRIPOD_OK);
    TP_TRY(errors ? tp_check_matching(ctx, "errors", errors, a, TRIPOD_F32, 1) : TRIPOD_OK);

    const bool is_lk = flow->params.method == TRIPOD_FLOW_LK;
    const preset with = presets[flow->params.method];
    int top = 0;
    while (TP_MIN(a->width, a->height) >> (top + 1) >= SMALLEST_SIDE && (!is_lk || top < flow->params.levels))
        top++;
    const int finest = TP_MIN(with.finest, top);
    TP_TRY(lay_out(flow, a, top + 1, errors ? 0 : finest));
    TP_TRY(make_levels(flow, a, 0, top + 1));
    TP_TRY(make_levels(flow, b, 1, top + 1));
    flow->at = &flow->levels[top];
    flow->flow = FLOW;
    flow->other_flow = OTHER_FLOW;
    TP_TRY(take_field(flow, initial));
    for (int i = top; i >= finest; i--) {
        TP_TRY(i < top ? enter_larger_level(flow) : TRIPOD_OK);
        TP_TRY(pad_pictures(flow));
        RUN(gradients, {ONE(A), TWO(GRADIENT_X)}, .first = -PLANE_MARGIN);
        TP_TRY(is_lk ? solve_windows(flow) : search(flow, with.passes));
        TP_TRY(refine(flow, with));
    }
    TP_TRY(give_field(flow, field));
    return errors ? measure_errors(flow, field, errors) : TRIPOD_OK;
}
