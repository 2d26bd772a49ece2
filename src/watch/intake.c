#include "watch/intake.h"

static tripod_status reserve_like(tripod_context *ctx, tripod_image *image, tp_place place, const tripod_image *like) {
    return tp_reserve_image(ctx, image, place, like->width, like->height, like->depth, like->channels);
}

static tripod_status upload(tripod_context *ctx, tp_intake *intake, tripod_frame *frame, int planes) {
    /* Copying between host images waits for the stream, so all of those come before the uploads. */
    for (int i = 0; i < planes; i++)
        if (frame->planes[i].device != ctx->device.info.kind) {
            TP_TRY(reserve_like(ctx, &intake->pinned[i], TP_PINNED, &frame->planes[i]));
            TP_TRY(tripod_copy(ctx, &frame->planes[i], &intake->pinned[i]));
        }
    for (int i = 0; i < planes; i++)
        if (frame->planes[i].device != ctx->device.info.kind) {
            TP_TRY(reserve_like(ctx, &intake->uploaded[i], TP_ON_DEVICE, &frame->planes[i]));
            TP_TRY(tripod_copy(ctx, &intake->pinned[i], &intake->uploaded[i]));
            frame->planes[i] = intake->uploaded[i];
        }
    return TRIPOD_OK;
}

static tripod_status convert_yuv(tripod_context *ctx, tp_intake *intake, tripod_frame *frame, int *planes) {
    if (*planes == 1)
        return TRIPOD_OK;
    TP_TRY(tp_reserve_image(ctx, &intake->converted, TP_ON_DEVICE, frame->planes->width, frame->planes->height,
                            TRIPOD_U8, 3));
    TP_TRY(tripod_from_yuv(ctx, frame, TRIPOD_BGR, &intake->converted));
    *frame = (tripod_frame){TRIPOD_BGR, {intake->converted}};
    *planes = 1;
    return TRIPOD_OK;
}

tripod_status tp_intake_frame(tripod_context *ctx, tp_intake *intake, const tripod_frame *frame, int planes, s64 width,
                              s64 height, tripod_image *picture) {
    tripod_frame ready = *frame;
    tripod_image *first = ready.planes;
    TP_TRY(upload(ctx, intake, &ready, planes));
    /* A calibration is for whole BGR pictures. Without one, scaling first leaves less to convert. */
    if (intake->flatfield) {
        TP_TRY(convert_yuv(ctx, intake, &ready, &planes));
        TP_TRY(reserve_like(ctx, &intake->corrected, TP_ON_DEVICE, first));
        TP_TRY(tripod_flatfield_apply(intake->flatfield, first, &intake->corrected));
        *first = intake->corrected;
    }
    const bool scales = first->width != width || first->height != height;
    for (int i = 0; scales && i < planes; i++) {
        tripod_image *plane = &ready.planes[i];
        TP_TRY(tp_reserve_image(ctx, &intake->scaled[i], TP_ON_DEVICE, i ? (width + 1) / 2 : width,
                                i ? (height + 1) / 2 : height, plane->depth, plane->channels));
        TP_TRY(tripod_resize(ctx, plane, TRIPOD_AREA, &intake->scaled[i]));
        *plane = intake->scaled[i];
    }
    TP_TRY(convert_yuv(ctx, intake, &ready, &planes));
    *picture = *first;
    if (first->depth == TRIPOD_U8)
        return TRIPOD_OK;
    TP_TRY(tp_reserve_image(ctx, &intake->narrowed, TP_ON_DEVICE, width, height, TRIPOD_U8, first->channels));
    *picture = intake->narrowed;
    return tripod_convert(ctx, first, first->depth == TRIPOD_U16 ? 1.0 / 257 : 255, 0, picture);
}

void tp_intake_release(tripod_context *ctx, tp_intake *intake) {
    for (int i = 0; i < 3; i++) {
        tripod_image_destroy(ctx, &intake->pinned[i]);
        tripod_image_destroy(ctx, &intake->uploaded[i]);
        tripod_image_destroy(ctx, &intake->scaled[i]);
    }
    tripod_image_destroy(ctx, &intake->converted);
    tripod_image_destroy(ctx, &intake->corrected);
    tripod_image_destroy(ctx, &intake->narrowed);
}
