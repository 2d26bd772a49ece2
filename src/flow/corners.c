/* The device finds the peaks. The host then takes them strongest first, which is serial work. */
#include "flow/corners.h"

#include <tripod/flow.h>

static const tripod_corner_params default_params = {
    .struct_size = sizeof default_params, .quality = 0.01, .min_distance = 7, .count = 1000};

tripod_status tripod_corner_defaults(tripod_corner_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

/* Leaves the list in the scratch memory. */
static tripod_status find_peaks(tripod_context *ctx, corner_job *job) {
    static const tp_gpu_kernel strengths = TP_GPU_KERNEL(corners, corner_strengths, corner_job, 4),
                               peaks = TP_GPU_KERNEL(corners, corner_peaks, corner_job, 4);
    const s64 stride = TP_ROUND_UP(4 * (s64)job->width, 64) + 128, rows = TP_ROUND_UP(job->height, CORNER_SQUARE);
    const s64 list_bytes = (s64)TP_ROUND_UP(sizeof(tp_list_header) + most_peaks(job) * sizeof(u64), 64);
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, list_bytes + (tp_on_gpu(ctx) ? stride * rows : 0)));
    TP_TRY(ctx->device.backend->zero(&ctx->device, ctx->scratch.memory, sizeof(tp_list_header)));
    job->peaks = tp_plane_in(&ctx->scratch, 0, 0);
    job->strengths = tp_plane_in(&ctx->scratch, list_bytes, stride);
    if (tp_on_gpu(ctx)) {
        const s64 squares = TP_CEIL_DIV(job->width, CORNER_SQUARE) * rows / CORNER_SQUARE;
        TP_TRY(tp_launch(ctx, &strengths, squares, job));
        return tp_launch(ctx, &peaks, squares, job);
    }
    return tp_parallel(ctx, TP_PICK(ctx, tp_find_peaks), job, job->height - 2 * CORNER_MARGIN, 4 * stride,
                       64 + CORNER_ROWS * stride);
}

tripod_status tripod_find_corners(tripod_context *ctx, const tripod_image *gray, const tripod_image *mask,
                                  const tripod_corner_params *given, const tripod_point **corners, size_t *count) {
    TP_TRY(tp_check_image(ctx, "the picture", gray, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_sides(ctx, "the picture", gray, TRIPOD_MAX_SIDE));
    if (mask)
        TP_TRY(tp_check_matching(ctx, "the mask", mask, gray, TRIPOD_U8, 1));
    tripod_corner_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "quality", params.quality, 0, 1));
    TP_TRY(TP_CHECK_RANGE(ctx, "min_distance", params.min_distance, 0, INFINITY));
    TP_TRY(TP_CHECK_RANGE(ctx, "count", params.count, 0, INT32_MAX));
    TP_TRY(tp_check_features(ctx, TP_HAS_EXACT_DIVISION));
    if (!corners || !count)
        return TP_REFUSE(ctx, "%s is NULL", corners ? "count" : "corners");
    *corners = NULL;
    *count = 0;
    if (TP_MIN(gray->width, gray->height) <= 2 * CORNER_MARGIN)
        return TRIPOD_OK;

    corner_job job = {.gray = tp_plane_of(gray),
                      .mask = tp_plane_of(mask ? mask : gray),
                      .width = (int)gray->width,
                      .height = (int)gray->height,
                      .has_mask = mask != NULL,
                      .quality = (float)params.quality};
    TP_TRY(find_peaks(ctx, &job));
    TP_TRY(tp_choose_corners(ctx, &job, params.min_distance, params.count ? (size_t)params.count : SIZE_MAX, count));
    *corners = ctx->results.memory;
    return TRIPOD_OK;
}
