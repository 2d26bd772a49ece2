#include "watch/preprocess.h"

#include <tripod/reduce.h>
#include <tripod/watch.h>

enum { LEAST_WHITE = 1023 };

static tripod_status reserve_like(tripod_context *ctx, tripod_image *image, tp_place place, const tripod_image *like) {
    return tp_reserve_image(ctx, image, place, like->width, like->height, like->depth, like->channels);
}

static tripod_status upload(tripod_context *ctx, tp_preprocessor *preprocessor, tripod_frame *frame) {
    /* Copying between host images waits for the stream, so all of those come before the uploads. */
    for (int i = 0; i < tp_plane_count(frame); i++)
        if (frame->planes[i].device != ctx->device.info.kind) {
            TP_TRY(reserve_like(ctx, &preprocessor->pinned[i], TP_PINNED, &frame->planes[i]));
            TP_TRY(tripod_copy(ctx, &frame->planes[i], &preprocessor->pinned[i]));
        }
    for (int i = 0; i < tp_plane_count(frame); i++)
        if (frame->planes[i].device != ctx->device.info.kind) {
            TP_TRY(reserve_like(ctx, &preprocessor->uploaded[i], TP_ON_DEVICE, &frame->planes[i]));
            TP_TRY(tripod_copy(ctx, &preprocessor->pinned[i], &preprocessor->uploaded[i]));
            frame->planes[i] = preprocessor->uploaded[i];
        }
    return TRIPOD_OK;
}

static tripod_status convert_yuv(tripod_context *ctx, tp_buffer *buffer, tripod_frame *frame) {
    if (tp_plane_count(frame) == 1)
        return TRIPOD_OK;
    tripod_image converted;
    TP_TRY(tp_reserve_view(ctx, buffer, TP_ON_DEVICE, frame->planes->width, frame->planes->height, TRIPOD_U8, 3,
                           &converted));
    TP_TRY(tripod_from_yuv(ctx, frame, TRIPOD_BGR, &converted));
    *frame = (tripod_frame){TRIPOD_BGR, {converted}};
    return TRIPOD_OK;
}

tripod_status tp_preprocess(tripod_context *ctx, tp_preprocessor *preprocessor, const tripod_frame *frame,
                            tripod_frame *ready) {
    tripod_flatfield *field = preprocessor->flatfield;
    *ready = *frame;
    preprocessor->has_corrected = false;
    TP_TRY(upload(ctx, preprocessor, ready));
    if (!field || !preprocessor->uses)
        return TRIPOD_OK;
    /* A calibration is for whole BGR pictures. Without one, scaling first leaves less to convert. */
    tripod_frame full = *ready;
    TP_TRY(convert_yuv(ctx, &preprocessor->converted, &full));
    if (preprocessor->uses & TRIPOD_ADD_FLATS)
        TP_TRY(tripod_flatfield_add_flat(field, full.planes));
    if (preprocessor->uses & TRIPOD_ADD_DARKS)
        TP_TRY(tripod_flatfield_add_dark(field, full.planes));
    if (!(preprocessor->uses & TRIPOD_CORRECT) || (!tp_has_flat(field) && !field->facts.darks))
        return TRIPOD_OK;
    TP_TRY(reserve_like(ctx, &preprocessor->corrected, TP_ON_DEVICE, full.planes));
    preprocessor->has_corrected = true;
    *ready = (tripod_frame){full.color, {preprocessor->corrected}};
    return tripod_flatfield_apply(field, full.planes, &preprocessor->corrected);
}

void tp_release_preprocessor(tripod_context *ctx, tp_preprocessor *preprocessor) {
    for (int i = 0; i < 3; i++) {
        tripod_image_destroy(ctx, &preprocessor->pinned[i]);
        tripod_image_destroy(ctx, &preprocessor->uploaded[i]);
    }
    tp_release(ctx, &preprocessor->converted);
    tripod_image_destroy(ctx, &preprocessor->corrected);
}

/* Even sides keep the chroma planes in step. */
void tp_fit_scaler(tp_scaler *scaler, s64 width, s64 height, double scale) {
    scaler->width = scale < 1 ? 2 * TP_MAX(lround(scale * (double)width / 2), 1) : width;
    scaler->height = scale < 1 ? 2 * TP_MAX(lround(scale * (double)height / 2), 1) : height;
}

/* Cameras of 10 to 14 bits often leave the rest of the 16 unused. */
static tripod_status find_white(tripod_context *ctx, tp_scaler *scaler, const tripod_image *picture) {
    u16 highest[4] = {0};
    const tripod_image on_host = tripod_image_wrap(highest, 1, 1, TRIPOD_U16, picture->channels);
    TP_TRY(reserve_like(ctx, &scaler->highest, TP_ON_DEVICE, &on_host));
    TP_TRY(tripod_reduce(ctx, picture, TRIPOD_MAX, &scaler->highest));
    TP_TRY(tripod_copy(ctx, &scaler->highest, &on_host));
    TP_TRY(tripod_wait(ctx));
    while (scaler->white < (LEAST_WHITE | highest[0] | highest[1] | highest[2]))
        scaler->white = 2 * scaler->white + 1;
    return TRIPOD_OK;
}

tripod_status tp_scale_frame(tripod_context *ctx, tp_scaler *scaler, const tripod_frame *frame, tripod_image *picture) {
    const s64 width = scaler->width, height = scaler->height;
    tripod_frame ready = *frame;
    const bool scales = ready.planes->width != width || ready.planes->height != height;
    for (int i = 0; scales && i < tp_plane_count(frame); i++) {
        const tripod_image *plane = &frame->planes[i];
        TP_TRY(tp_reserve_view(ctx, &scaler->scaled[i], TP_ON_DEVICE, i ? (width + 1) / 2 : width,
                               i ? (height + 1) / 2 : height, plane->depth, plane->channels, &ready.planes[i]));
        TP_TRY(tripod_resize(ctx, plane, TRIPOD_AREA, &ready.planes[i]));
    }
    TP_TRY(convert_yuv(ctx, &scaler->converted, &ready));
    const tripod_image *first = ready.planes;
    *picture = *first;
    if (first->depth == TRIPOD_U8)
        return TRIPOD_OK;
    TP_TRY(tp_reserve_view(ctx, &scaler->narrowed, TP_ON_DEVICE, width, height, TRIPOD_U8, first->channels, picture));
    if (first->depth == TRIPOD_U16 && scaler->white < UINT16_MAX)
        TP_TRY(find_white(ctx, scaler, first));
    return tripod_convert(ctx, first, first->depth == TRIPOD_U16 ? 255.0 / scaler->white : 255, 0, picture);
}

void tp_release_scaler(tripod_context *ctx, tp_scaler *scaler) {
    for (int i = 0; i < 3; i++)
        tp_release(ctx, &scaler->scaled[i]);
    tp_release(ctx, &scaler->converted);
    tp_release(ctx, &scaler->narrowed);
    tripod_image_destroy(ctx, &scaler->highest);
}
