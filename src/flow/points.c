#include "flow/points.h"

#include "flow/levels.h"

static const tripod_point_params default_params = {.struct_size = sizeof default_params,
                                                   .stop_distance = 0.01,
                                                   .min_eigenvalue = 0.1,
                                                   .check_distance = 0.5,
                                                   .window_width = 21,
                                                   .window_height = 21,
                                                   .iterations = 30,
                                                   .check = true};

tripod_status tripod_point_defaults(tripod_point_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status check_params(tripod_context *ctx, const tripod_point_params *params) {
    TP_TRY(TP_CHECK_RANGE(ctx, "window_width", params->window_width, 3, POINT_LONGEST_WINDOW));
    TP_TRY(TP_CHECK_RANGE(ctx, "window_height", params->window_height, 3, POINT_LONGEST_WINDOW));
    TP_TRY(TP_CHECK_RANGE(ctx, "iterations", params->iterations, 1, 1000));
    TP_TRY(TP_CHECK_RANGE(ctx, "stop_distance", params->stop_distance, 0, TRIPOD_MAX_SIDE));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_eigenvalue", params->min_eigenvalue, 0, 1e9));
    TP_TRY(TP_CHECK_RANGE(ctx, "check_distance", params->check_distance, 0, 1e9));
    return TP_CHECK_RANGE(ctx, "error_measure", params->error_measure, TRIPOD_MEAN_DIFFERENCE, TRIPOD_LEAST_EIGENVALUE);
}

static tripod_status check_pyramids(tripod_context *ctx, const tripod_pyramid *from, const tripod_pyramid *to) {
    if (!to || to->ctx != ctx)
        return TP_REFUSE(ctx, "the second pyramid is NULL, or has another context");
    if (!from->is_built || !to->is_built)
        return TP_REFUSE(ctx, "a pyramid holds no picture yet");
    tripod_image a = *from->levels, b = *to->levels;
    a.depth = from->source_depth;
    b.depth = to->source_depth;
    TP_TRY(tp_check_same_pictures(ctx, &a, &b));
    if (from->params.black != to->params.black || from->params.white != to->params.white)
        return TP_REFUSE(ctx, "the pyramids differ in black or white");
    return tp_check_features(ctx, TP_HAS_EXACT_DIVISION | TP_HAS_DENORMALS);
}

static double window_weights(int size) {
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += window_weight(i, size) / 32768.0;
    return sum;
}

static point_job describe_job(const tripod_pyramid *from, const tripod_pyramid *to, const tripod_point_params *params) {
    /* A gradient of one level a pixel is 32, and the formula gives twice the eigenvalue. */
    const double weights =
        window_weights(params->window_width) * window_weights(params->window_height) * from->stack.channels;
    point_job job = {.from = tp_plane_of(&from->stack),
                     .to = tp_plane_of(&to->stack),
                     .levels = TP_MIN(from->params.levels, to->params.levels),
                     .channels = from->stack.channels,
                     .is_deep = from->stack.depth != TRIPOD_U8,
                     .window_width = params->window_width,
                     .window_height = params->window_height,
                     .iterations = params->iterations,
                     .check = params->check != 0,
                     .has_guesses = params->has_guesses != 0,
                     .stop_distance = (float)params->stop_distance,
                     .min_eigenvalue = (float)params->min_eigenvalue,
                     .check_distance = (float)params->check_distance,
                     .to_eigenvalue = (float)(1 / (2 * 32 * 32 * weights))};
    /* A level that is much smaller than the window shows no more than its edges. */
    while (job.levels && 2 * TP_MIN(from->levels[job.levels].width, from->levels[job.levels].height) <
                             TP_MIN(job.window_width, job.window_height))
        job.levels--;
    for (int i = 0; i <= job.levels; i++) {
        const tripod_image *level = &from->levels[i];
        job.level[i] = (point_level){(s64)level->offset, level->stride, (int)level->width, (int)level->height};
    }
    return job;
}

tripod_status tripod_track_points(const tripod_pyramid *from, const tripod_pyramid *to,
                                  const tripod_point_params *given, const tripod_image *points,
                                  const tripod_image *found, const tripod_image *status, const tripod_image *errors) {
    static const tp_gpu_kernel bytes = TP_GPU_KERNEL(points, track_bytes, point_job, 6),
                               deep = TP_GPU_KERNEL(points, track_deep, point_job, 6);
    if (!from)
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = from->ctx;
    tripod_point_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(check_params(ctx, &params));
    TP_TRY(check_pyramids(ctx, from, to));
    if (!points)
        return TP_REFUSE(ctx, "points is NULL");
    if (!points->width)
        return TRIPOD_OK;
    TP_TRY(tp_check_image(ctx, "points", points, TP_BIT(TRIPOD_F32), TP_BIT(2)));
    TP_TRY(tp_check_size(ctx, "points", points, TP_MIN(points->width, INT32_MAX), 1));
    TP_TRY(tp_check_matching(ctx, "found", found, points, TRIPOD_F32, 2));
    TP_TRY(tp_check_matching(ctx, "status", status, points, TRIPOD_U8, 1));
    if (errors)
        TP_TRY(tp_check_matching(ctx, "errors", errors, points, TRIPOD_F32, 1));

    point_job job = describe_job(from, to, &params);
    job.points = tp_plane_of(points);
    job.found = tp_plane_of(found);
    job.status = tp_plane_of(status);
    job.errors = tp_plane_of(errors ? errors : status);
    job.count = (int)points->width;
    job.wants_difference = errors && params.error_measure == TRIPOD_MEAN_DIFFERENCE;
    job.wants_eigenvalue = errors && params.error_measure == TRIPOD_LEAST_EIGENVALUE;
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, job.is_deep ? &deep : &bytes, 32 * points->width, &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_track_points), &job, job.count,
                       32 * job.window_width * job.window_height * job.channels, point_scratch_bytes(&job));
}
