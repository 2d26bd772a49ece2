#include "integral/integral.h"

#include <inttypes.h>
#include <tripod/integral.h>

#define STEPS(bits)                                                      \
    {                                                                    \
        TP_GPU_KERNEL(integral, sum_tiles_##bits, integral_job, 4),      \
            TP_GPU_KERNEL(integral, sum_bands_##bits, integral_job, 4),  \
            TP_GPU_KERNEL(integral, write_tiles_##bits, integral_job, 4) \
    }

static tripod_status integrate_on_gpu(tripod_context *ctx, integral_job *job, s64 planes) {
    static const tp_gpu_kernel steps[2][3] = {STEPS(32), STEPS(64)};
    const tp_gpu_kernel *step = steps[job->sum_bytes == 8];
    const s64 above_stride = job->tiles * INTEGRAL_WIDE * job->sum_bytes,
              above_bytes = planes * job->bands * above_stride;
    const s64 rows_stride = job->tiles * (s64)sizeof(u32);
    TP_TRY(
        tp_reserve(ctx, &ctx->scratch, TP_ON_DEVICE, above_bytes + planes * job->bands * INTEGRAL_TALL * rows_stride));
    job->above = tp_plane_in(&ctx->scratch, 0, above_stride);
    job->rows = tp_plane_in(&ctx->scratch, above_bytes, rows_stride);
    const s64 tile_threads = planes * job->bands * job->tiles * TP_BLOCK;
    TP_TRY(tp_launch(ctx, &step[0], tile_threads, job));
    TP_TRY(tp_launch(ctx, &step[1], planes * TP_CEIL_DIV(job->width, INTEGRAL_SCAN_COLUMNS) * TP_BLOCK, job));
    return tp_launch(ctx, &step[2], tile_threads, job);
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
                        .tiles = TP_CEIL_DIV(src->width, INTEGRAL_WIDE),
                        .bands = TP_CEIL_DIV(src->height / planes, INTEGRAL_TALL),
                        .sum_bytes = tp_pixel_bytes(sums)};
    if (tp_on_gpu(ctx))
        return integrate_on_gpu(ctx, &job, planes);
    return tp_parallel(ctx, TP_PICK(ctx, tp_integral), &job, planes, job.height * tp_row_bytes(sums), 0);
}
