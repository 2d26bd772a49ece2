#include "blobs/mask.h"

#include <tripod/blobs.h>

tripod_status tripod_clean_mask(tripod_context *ctx, const tripod_image *mask, const tripod_image *keep,
                                int close_radius, const tripod_image *out) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(mask, clean_mask, clean_job, 3);
    TP_TRY(tp_check_image(ctx, "mask", mask, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_sides(ctx, "mask", mask, TRIPOD_MAX_SIDE));
    TP_TRY(tp_check_matching(ctx, "out", out, mask, TRIPOD_U8, 1));
    TP_TRY(tp_check_not_in_place(ctx, mask, out));
    if (keep) {
        TP_TRY(tp_check_matching(ctx, "keep", keep, mask, TRIPOD_U8, 1));
        TP_TRY(tp_check_not_in_place(ctx, keep, out));
    }
    TP_TRY(TP_CHECK_RANGE(ctx, "close_radius", close_radius, 0, CLEAN_MOST_RADIUS));

    const clean_job job = {tp_plane_of(mask), tp_plane_of(keep ? keep : mask),
                           tp_plane_of(out),  (int)mask->width,
                           (int)mask->height, close_radius,
                           keep != NULL};
    if (tp_on_gpu(ctx)) {
        const s64 tiles = TP_CEIL_DIV(mask->width, 32L * CLEAN_TILE_WORDS) * TP_CEIL_DIV(mask->height, CLEAN_TILE_ROWS);
        return tp_launch(ctx, &kernel, tiles * TP_BLOCK, &job);
    }
    return tp_parallel(ctx, TP_PICK(ctx, tp_clean_mask), &job, TP_CEIL_DIV(job.height, CLEAN_BAND),
                       mask->width * 2 * CLEAN_BAND, 2 * clean_copy_bytes(&job));
}

tripod_status tripod_count_mask(tripod_context *ctx, const tripod_image *mask, const tripod_image *counts) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(mask, count_mask, count_job, 2);
    TP_TRY(tp_check_image(ctx, "mask", mask, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_matching(ctx, "counts", counts, mask, TRIPOD_U32, 1));
    const count_job job = {tp_plane_of(mask), tp_plane_of(counts), mask->width, mask->height};
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, tp_span_threads(job.width, job.height), &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_count_mask), &job, job.height, job.width, 0);
}
