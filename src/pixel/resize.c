#include "pixel/resize.h"

#include <tripod/pixel.h>

static resize_axis make_axis(s64 from, s64 to, tripod_filter filter) {
    s64 common = from, rest = to;
    while (rest) {
        const s64 next = common % rest;
        common = rest;
        rest = next;
    }
    return (resize_axis){(int)from, (int)(from / common), (int)(to / common), filter == TRIPOD_BILINEAR};
}

static double total_weight(resize_axis axis) { return axis.bilinear ? 2.0 * axis.to : axis.from; }

tripod_status tripod_resize(tripod_context *ctx, const tripod_image *src, tripod_filter filter,
                            const tripod_image *dst) {
    static const tp_gpu_kernel any = TP_GPU_KERNEL(resize, resize, resize_job, 2),
                               shrink = TP_GPU_KERNEL(resize, shrink, resize_job, 2);
    TP_TRY(tp_check_image(ctx, "src", src, TP_NARROW_DEPTHS, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image(ctx, "dst", dst, TP_BIT(src->depth), TP_BIT(src->channels)));
    TP_TRY(tp_check_sides(ctx, "src", src, INT32_MAX));
    TP_TRY(tp_check_sides(ctx, "dst", dst, INT32_MAX));
    TP_TRY(tp_check_not_in_place(ctx, src, dst));
    TP_TRY(TP_CHECK_RANGE(ctx, "filter", filter, TRIPOD_AREA, TRIPOD_BILINEAR));
    TP_TRY(tp_check_features(ctx, tp_features_for(TP_BIT(src->depth), false)));

    resize_job job = {.src = tp_plane_of(src),
                      .dst = tp_plane_of(dst),
                      .across = make_axis(src->width, dst->width, filter),
                      .down = make_axis(src->height, dst->height, filter),
                      .width = (int)dst->width,
                      .height = (int)dst->height,
                      .channels = src->channels,
                      .depth = src->depth};
    job.normalizer = (float)(1 / (total_weight(job.across) * total_weight(job.down)));
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, is_usual_shrink(&job) ? &shrink : &any, dst->width * dst->height, &job);
    const s64 bands = TP_CEIL_DIV(dst->height, RESIZE_BAND);
    const s64 bytes = tp_row_bytes(src) * src->height + tp_row_bytes(dst) * dst->height;
    return tp_parallel(ctx, TP_PICK(ctx, tp_resize), &job, bands, 2 * bytes / bands, RESIZE_SCRATCH);
}
