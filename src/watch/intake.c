#include "watch/intake.h"

static tripod_status reserve_like(tripod_context *ctx, tripod_image *image, tp_place place, const tripod_image *like) {
    return tp_reserve_image(ctx, image, place, like->width, like->height, like->depth, like->channels);
}

tripod_status tp_intake_frame(tripod_context *ctx, tp_intake *intake, const tripod_frame *frame, int planes, s64 width,
                              s64 height, tripod_image *picture) {
    tripod_frame ready = *frame;
    for (int i = 0; i < planes && tp_on_gpu(ctx); i++)
        if (frame->planes[i].device == TRIPOD_CPU) {
            /* Copying between host images waits for the stream, so all of those come before the uploads. */
            TP_TRY(reserve_like(ctx, &intake->pinned[i], TP_PINNED, &frame->planes[i]));
            TP_TRY(tripod_copy(ctx, &frame->planes[i], &intake->pinned[i]));
        }
    const bool scales = frame->planes[0].width != width || frame->planes[0].height != height;
    for (int i = 0; i < planes; i++) {
        tripod_image *plane = &ready.planes[i];
        if (plane->device != ctx->device.info.kind) {
            TP_TRY(reserve_like(ctx, &intake->uploaded[i], TP_ON_DEVICE, plane));
            TP_TRY(tripod_copy(ctx, &intake->pinned[i], &intake->uploaded[i]));
            *plane = intake->uploaded[i];
        }
        if (scales) {
            TP_TRY(tp_reserve_image(ctx, &intake->scaled[i], TP_ON_DEVICE, i ? (width + 1) / 2 : width,
                                    i ? (height + 1) / 2 : height, TRIPOD_U8, plane->channels));
            TP_TRY(tripod_resize(ctx, plane, TRIPOD_AREA, &intake->scaled[i]));
            *plane = intake->scaled[i];
        }
    }
    if (planes > 1) {
        TP_TRY(tp_reserve_image(ctx, &intake->converted, TP_ON_DEVICE, width, height, TRIPOD_U8, 3));
        TP_TRY(tripod_from_yuv(ctx, &ready, TRIPOD_BGR, &intake->converted));
    }
    *picture = planes > 1 ? intake->converted : ready.planes[0];
    return TRIPOD_OK;
}

void tp_intake_release(tripod_context *ctx, tp_intake *intake) {
    for (int i = 0; i < 3; i++) {
        tripod_image_destroy(ctx, &intake->pinned[i]);
        tripod_image_destroy(ctx, &intake->uploaded[i]);
        tripod_image_destroy(ctx, &intake->scaled[i]);
    }
    tripod_image_destroy(ctx, &intake->converted);
}
