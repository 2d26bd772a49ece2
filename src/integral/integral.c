#include "integral/integral.h"

#include <inttypes.h>
#include <tripod/integral.h>

static tripod_status integrate_slab(tripod_context *ctx, integral_job *job) {
    static const tp_gpu_kernel sum = TP_GPU_KERNEL(integral, sum_columns, integral_job, 4),
                               writers[] = {TP_GPU_KERNEL(integral, write_bands_32, integral_job, 4),
                                            TP_GPU_KERNEL(integral, write_bands_64, integral_job, 4)};
    const s64 tiles_across = TP_CEIL_DIV(job->width, INTEGRAL_TILE_WIDTH),
              stride = tiles_across * INTEGRAL_TILE_WIDTH * (s64)sizeof(u16);
    job->slab_rows = (int)TP_MIN(job->height - job->slab_top, INTEGRAL_SLAB);
    job->bands = TP_CEIL_DIV(job->slab_rows, INTEGRAL_BAND);
    job->tiles_across = (u32)tiles_across;
    job->tiles_down = TP_CEIL_DIV(job->slab_rows, INTEGRAL_TILE_HEIGHT);
    const s64 bands = job->planes * job->bands, tile_rows = job->planes * job->tiles_down;
    TP_TRY(tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, (bands + tile_rows) * stride));
    job->above = tp_plane_in(&ctx->scratch, 0, stride);
    job->totals = tp_plane_in(&ctx->scratch, bands * stride, stride);
    TP_TRY(tp_launch(ctx, &sum, tile_rows * tiles_across * TP_BLOCK, job));
    return tp_launch(ctx, &writers[job->sum_bytes == 8], bands * 32 << job->team_bits, job);
}

static tripod_status integrate_on_gpu(tripod_context *ctx, integral_job *job) {
    while (32 << job->team_bits < TP_BLOCK && INTEGRAL_PIECE << job->team_bits < job->width)
        job->team_bits++;
    for (; job->slab_top < job->height; job->slab_top += INTEGRAL_SLAB)
        TP_TRY(integrate_slab(ctx, job));
    return TRIPOD_OK;
}

tripod_status tripod_integral(tripod_context *ctx, const tripod_image *src, int64_t planes, const tripod_image *sums) {
    TP_TRY(tp_check_image(ctx, "src", src, TP_BIT(TRIPOD_U8), TP_BIT(1)));
    TP_TRY(tp_check_image(ctx, "sums", sums,
                          TP_BIT(TRIPOD_U32) | TP_BIT(TRIPOD_S32) | TP_BIT(TRIPOD_U64) | TP_BIT(TRIPOD_S64),
                          TP_BIT(1)));
    if (planes < 1 || src->height % planes)
        return TP_REFUSE(ctx, "src has %" PRId64 " rows, which are not %" PRId64 " planes of one height", src->height,
                         planes);
    TP_TRY(tp_check_size(ctx, "sums", sums, src->width + 1, src->height + planes));
    TP_TRY(tp_check_not_in_place(ctx, src, sums));

    integral_job job = {.src = tp_plane_of(src),
                        .dst = tp_plane_of(sums),
                        .width = src->width,
                        .height = src->height / planes,
                        .planes = planes,
                        .sum_bytes = (int)tp_pixel_bytes(sums)};
    if (tp_on_gpu(ctx))
        return integrate_on_gpu(ctx, &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_integral), &job, planes, job.height * tp_row_bytes(sums), 0);
}
