#include "upload.h"

outcome reserve_image(tripod_context *ctx, tripod_image *image, int64_t width, int64_t height, tripod_depth depth,
                      int channels) {
    if (image->width == width && image->height == height && image->depth == depth && image->channels == channels)
        return DONE;
    tripod_image_destroy(ctx, image);
    return library(ctx, tripod_image_create(ctx, width, height, depth, channels, image));
}

outcome upload_frame(tripod_context *ctx, upload *to, const AVFrame *frame) {
    const tripod_frame host = view_as_frame(frame);
    to->frame.color = host.color;
    for (size_t i = 0; i < COUNT(host.planes) && host.planes[i].memory; i++) {
        const tripod_image *plane = &host.planes[i];
        TRY(reserve_image(ctx, &to->frame.planes[i], plane->width, plane->height, plane->depth, plane->channels));
        TRY(library(ctx, tripod_copy(ctx, plane, &to->frame.planes[i])));
    }
    return DONE;
}

outcome upload_picture(tripod_context *ctx, upload *to, const AVFrame *frame, tripod_image *picture) {
    tripod_frame ready = view_as_frame(frame);
    if (tripod_context_device(ctx)->kind != TRIPOD_CPU) {
        TRY(upload_frame(ctx, to, frame));
        ready = to->frame;
    }
    *picture = ready.planes[0];
    if (ready.color == TRIPOD_BGR)
        return DONE;
    TRY(reserve_image(ctx, &to->converted, frame->width, frame->height, TRIPOD_U8, 3));
    *picture = to->converted;
    return library(ctx, tripod_from_yuv(ctx, &ready, TRIPOD_BGR, picture));
}

void release_upload(tripod_context *ctx, upload *to) {
    for (size_t i = 0; i < COUNT(to->frame.planes); i++)
        tripod_image_destroy(ctx, &to->frame.planes[i]);
    tripod_image_destroy(ctx, &to->converted);
}
