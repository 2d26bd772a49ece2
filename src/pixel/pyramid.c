#include "pixel/pyramid.h"

#include <tripod/pixel.h>

static tripod_status launch(tripod_context *ctx, const pyramid_job *job, s64 width, s64 height) {
    static const struct {
        int depth, channels, rows;
        tp_gpu_kernel kernel;
    } tuned[] = {{TRIPOD_U8, 1, PYRAMID_ROWS, TP_GPU_KERNEL(pyramid, pyr_down_gray, pyramid_job, 2)},
                 {TRIPOD_U8, 3, 1, TP_GPU_KERNEL(pyramid, pyr_down_color, pyramid_job, 2)},
                 {TRIPOD_U16, 1, 1, TP_GPU_KERNEL(pyramid, pyr_down_u16, pyramid_job, 2)},
                 {TRIPOD_F32, 1, 1, TP_GPU_KERNEL(pyramid, pyr_down_f32, pyramid_job, 2)}};
    static const tp_gpu_kernel any = TP_GPU_KERNEL(pyramid, pyr_down, pyramid_job, 2);
    for (size_t i = 0; i < TP_COUNT(tuned); i++)
        if (tuned[i].depth == job->depth && tuned[i].channels == job->channels)
            return tp_launch(ctx, &tuned[i].kernel,
                             TP_CEIL_DIV(width, PYRAMID_SPAN) * TP_CEIL_DIV(height, tuned[i].rows), job);
    return tp_launch(ctx, &any, width * height, job);
}

tripod_status tripod_pyr_down(tripod_context *ctx, const tripod_image *src, const tripod_image *dst) {
    TP_TRY(tp_check_image(ctx, "src", src, TP_NARROW_DEPTHS | TP_BIT(TRIPOD_S32), TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_BIT(src->depth), TP_BIT(src->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, (src->width + 1) / 2, (src->height + 1) / 2));
    TP_TRY(tp_check_not_in_place(ctx, src, dst));
    TP_TRY(tp_check_features(ctx, tp_features_for(TP_BIT(src->depth), false)));
    const pyramid_job job = {tp_plane_of(src), tp_plane_of(dst), src->width, src->height, src->channels, src->depth};
    if (tp_on_gpu(ctx))
        return launch(ctx, &job, dst->width, dst->height);
    return tp_parallel(ctx, TP_PICK(ctx, tp_pyr_down), &job, dst->height, 3 * tp_row_bytes(src),
                       2 * pyramid_row_scratch(&job));
}
