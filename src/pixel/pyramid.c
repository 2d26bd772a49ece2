#include "pixel/pyramid.h"

#include <tripod/pixel.h>

tripod_status tripod_pyr_down(tripod_context *ctx, const tripod_image *src, const tripod_image *dst) {
    static const tp_gpu_kernel gray = TP_GPU_KERNEL(pyramid, pyr_down_gray, pyramid_job, 2),
                               any = TP_GPU_KERNEL(pyramid, pyr_down, pyramid_job, 2);
    TP_TRY(tp_check_image(ctx, "src", src, TP_NARROW_DEPTHS | TP_BIT(TRIPOD_S32), TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_BIT(src->depth), TP_BIT(src->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, (src->width + 1) / 2, (src->height + 1) / 2));
    TP_TRY(tp_check_not_in_place(ctx, src, dst));
    TP_TRY(tp_check_features(ctx, tp_features_for(TP_BIT(src->depth), false)));
    const pyramid_job job = {tp_plane_of(src), tp_plane_of(dst), src->width, src->height, src->channels, src->depth};
    if (!tp_on_gpu(ctx))
        return tp_parallel(ctx, TP_PICK(ctx, tp_pyr_down), &job, dst->height, 3 * tp_row_bytes(src),
                           2 * pyramid_row_scratch(&job));
    if (src->depth == TRIPOD_U8 && src->channels == 1)
        return tp_launch(ctx, &gray, TP_CEIL_DIV(dst->width, PYRAMID_SPAN) * TP_CEIL_DIV(dst->height, PYRAMID_ROWS),
                         &job);
    return tp_launch(ctx, &any, dst->width * dst->height, &job);
}
