#include "pixel/color.h"

#include <inttypes.h>

static tripod_status check_order(tripod_context *ctx, tripod_color order) {
    if (order == TRIPOD_BGR || order == TRIPOD_RGB)
        return TRIPOD_OK;
    return TP_REFUSE(ctx, "order is %d, but must be TRIPOD_BGR or TRIPOD_RGB", order);
}

tripod_status tripod_gray(tripod_context *ctx, const tripod_image *src, tripod_color order, const tripod_image *gray) {
    static const tp_gpu_kernel kernels[] = {TP_GPU_KERNEL(color, gray_from_3, gray_job, 2),
                                            TP_GPU_KERNEL(color, gray_from_4, gray_job, 2)};
    TP_TRY(tp_check_image(ctx, "src", src, TP_BIT(TRIPOD_U8), TP_BIT(3) | TP_BIT(4)));
    TP_TRY(tp_check_matching(ctx, "gray", gray, src, TRIPOD_U8, 1));
    TP_TRY(tp_check_not_in_place(ctx, src, gray));
    TP_TRY(check_order(ctx, order));

    const int red = order == TRIPOD_RGB ? 0 : 2;
    gray_job job = {tp_plane_of(src), tp_plane_of(gray), src->width, src->height, src->channels, {0, GRAY_GREEN}};
    job.weights[red] = GRAY_RED;
    job.weights[2 - red] = GRAY_BLUE;
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernels[job.channels - 3], tp_span_threads(job.width, job.height), &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_gray), &job, job.height, job.width * (job.channels + 1), 0);
}

tripod_status tripod_luv(tripod_context *ctx, const tripod_image *src, tripod_color order, const tripod_image *luv) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(color, to_luv, luv_job, 2);
    TP_TRY(tp_check_image(ctx, "src", src, TP_BIT(TRIPOD_U8), TP_BIT(3) | TP_BIT(4)));
    TP_TRY(tp_check_matching(ctx, "luv", luv, src, TRIPOD_U8, 3));
    TP_TRY(tp_check_not_in_place(ctx, src, luv));
    TP_TRY(check_order(ctx, order));
    TP_TRY(tp_check_features(ctx, TP_HAS_EXACT_DIVISION));

    const luv_job job = {tp_plane_of(src), tp_plane_of(luv), src->width,
                         src->height,      src->channels,    order == TRIPOD_RGB ? 0 : 2};
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, tp_span_threads(job.width, job.height), &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_luv), &job, job.height, job.width * 24, 0);
}

static bool is_chroma_side(s64 chroma, s64 luma) { return chroma == luma || chroma == (luma + 1) / 2; }

tripod_status tp_check_frame(tripod_context *ctx, const tripod_frame *frame, int *planes) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    if (!frame)
        return TP_REFUSE(ctx, "the frame is NULL");
    TP_TRY(TP_CHECK_RANGE(ctx, "the frame's color", frame->color, TRIPOD_BGR, TRIPOD_YUV_709_FULL));
    const unsigned bytes = TP_BIT(TRIPOD_U8);
    const tripod_image *y = &frame->planes[0], *u = &frame->planes[1], *v = &frame->planes[2];
    *planes = frame->color <= TRIPOD_RGB ? 1 : u->channels == 2 ? 2 : 3;
    if (*planes == 1)
        return tp_check_image_or_host(ctx, "the frame", y, bytes | TP_BIT(TRIPOD_U16) | TP_BIT(TRIPOD_F32),
                                      TP_BIT(1) | TP_BIT(3) | TP_BIT(4));

    TP_TRY(tp_check_image_or_host(ctx, "the Y plane", y, bytes, TP_BIT(1)));
    TP_TRY(tp_check_image_or_host(ctx, "the U plane", u, bytes, TP_BIT(1) | TP_BIT(2)));
    if (!is_chroma_side(u->width, y->width) || !is_chroma_side(u->height, y->height))
        return TP_REFUSE(ctx,
                         "the U plane is %" PRId64 "x%" PRId64 ", which does not fit a Y plane of %" PRId64 "x%" PRId64,
                         u->width, u->height, y->width, y->height);
    if (*planes == 2)
        return TRIPOD_OK;
    TP_TRY(tp_check_image_or_host(ctx, "the V plane", v, bytes, TP_BIT(1)));
    return tp_check_size(ctx, "the V plane", v, u->width, u->height);
}

static int yuv_weight(double value) { return (int)lround(value * (1 << YUV_WEIGHT_BITS)); }

static void set_yuv_weights(yuv_job *job, tripod_color color, tripod_color order) {
    const bool full = color == TRIPOD_YUV_601_FULL || color == TRIPOD_YUV_709_FULL;
    const bool bt709 = color == TRIPOD_YUV_709 || color == TRIPOD_YUV_709_FULL;
    const double kr = bt709 ? 0.2126 : 0.299, kb = bt709 ? 0.0722 : 0.114, kg = 1 - kr - kb;
    const double chroma_gain = full ? 1 : 255.0 / 224;
    const double v_to_red = 2 * (1 - kr) * chroma_gain, u_to_blue = 2 * (1 - kb) * chroma_gain;
    const int red = order == TRIPOD_RGB ? 0 : 2;
    job->black = full ? 0 : 16;
    job->y_weight = yuv_weight(full ? 1 : 255.0 / 219);
    job->v_weights[red] = yuv_weight(v_to_red);
    job->u_weights[2 - red] = yuv_weight(u_to_blue);
    job->u_weights[1] = yuv_weight(-u_to_blue * kb / kg);
    job->v_weights[1] = yuv_weight(-v_to_red * kr / kg);
}

tripod_status tripod_from_yuv(tripod_context *ctx, const tripod_frame *src, tripod_color order,
                              const tripod_image *dst) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(color, from_yuv, yuv_job, 4);
    int planes;
    TP_TRY(tp_check_frame(ctx, src, &planes));
    if (planes == 1)
        return TP_REFUSE(ctx, "the frame is not YUV");
    TP_TRY(check_order(ctx, order));
    const tripod_image *y = &src->planes[0], *u = &src->planes[1];
    TP_TRY(tp_check_matching(ctx, "dst", dst, y, TRIPOD_U8, 3));
    for (int i = 0; i < planes; i++) {
        TP_TRY(tp_check_image(ctx, "the frame", &src->planes[i], TP_BIT(TRIPOD_U8), TP_ANY_CHANNELS));
        TP_TRY(tp_check_not_in_place(ctx, &src->planes[i], dst));
    }

    yuv_job job = {.y = tp_plane_of(y),
                   .u = tp_plane_of(u),
                   .v = tp_plane_of(&src->planes[planes - 1]),
                   .dst = tp_plane_of(dst),
                   .width = y->width,
                   .height = y->height,
                   .interleaved = planes == 2,
                   .shift_x = u->width != y->width,
                   .shift_y = u->height != y->height};
    set_yuv_weights(&job, src->color, order);
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, &kernel, tp_span_threads(job.width, job.height), &job);
    return tp_parallel(ctx, TP_PICK(ctx, tp_from_yuv), &job, job.height, job.width * 5, 0);
}
