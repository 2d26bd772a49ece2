#include "pixel/layout.h"

#include <string.h>
#include <tripod/pixel.h>

tripod_status tripod_fill(tripod_context *ctx, const double *values, const tripod_image *dst) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(layout, fill, fill_job, 1);
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    if (!values)
        return TP_REFUSE(ctx, "values is NULL");
    fill_job job = {tp_plane_of(dst), tp_row_bytes(dst), .height = dst->height};
    const int bytes = tp_depth_bytes(dst->depth);
    for (int i = 0; i < FILL_PERIOD / bytes; i++) {
        const u64 bits = tp_wide_bits(values[i % dst->channels], dst->depth);
        memcpy((u8 *)job.pattern + i * bytes, &bits, bytes);
    }
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, tp_span_threads(job.row_bytes, job.height), &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_fill), &job, job.height, job.row_bytes / 2, 0);
}

tripod_status tripod_transpose(tripod_context *ctx, const tripod_image *src, const tripod_image *dst) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(layout, transpose, transpose_job, 2);
    TP_TRY(tp_check_image(ctx, "src", src, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_BIT(src->depth), TP_BIT(src->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, src->height, src->width));
    TP_TRY(tp_check_not_in_place(ctx, src, dst));
    const transpose_job job = {tp_plane_of(src), tp_plane_of(dst), src->width, src->height, tp_pixel_bytes(src)};
    const s64 bands = TP_CEIL_DIV(job.height, TRANSPOSE_TILE);
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, bands * TP_CEIL_DIV(job.width, TRANSPOSE_TILE) * TP_BLOCK, &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_transpose), &job, bands, 4 * TRANSPOSE_TILE * job.width * job.pixel_bytes,
                       0);
}
