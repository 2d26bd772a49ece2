#include "media/upload.h"

#include "media/frame_view.h"

#include <math.h>

static bool is_shaped(const tripod_image *image, int64_t width, int64_t height, tripod_depth depth, int channels) {
    return image->width == width && image->height == height && image->depth == depth && image->channels == channels;
}

outcome reserve_image(tripod_context *ctx, tripod_image *image, int64_t width, int64_t height, tripod_depth depth,
                      int channels) {
    if (is_shaped(image, width, height, depth, channels))
        return DONE;
    tripod_image_destroy(ctx, image);
    return check_call(ctx, tripod_image_create(ctx, width, height, depth, channels, image));
}

tripod_frame view_planes(const input_frame *frame) { return view_as_frame(frame->picture); }

double pixel_aspect_of(const input_frame *frame) {
    const AVRational ratio = frame->picture->sample_aspect_ratio;
    const double aspect = ratio.den ? av_q2d(ratio) : 1;
    /* Scaling to an even size leaves ratios such as 1280:1281. */
    return fabs(aspect - 1) > 0.03 && aspect >= 0.25 && aspect <= 4 ? aspect : 1;
}

outcome upload_frame(tripod_context *ctx, upload *to, const tripod_frame *host) {
    to->frame.color = host->color;
    for (size_t i = 0; i < COUNT(host->planes) && host->planes[i].memory; i++) {
        const tripod_image *plane = &host->planes[i];
        TRY(reserve_image(ctx, &to->frame.planes[i], plane->width, plane->height, plane->depth, plane->channels));
        TRY(check_call(ctx, tripod_copy(ctx, plane, &to->frame.planes[i])));
    }
    return DONE;
}

/* Joins FFmpeg's planes of float colour. */
static outcome interleave(tripod_context *ctx, const tripod_frame *gbr, const tripod_image *bgr) {
    for (int i = 0; i < 3; i++)
        TRY(check_call(ctx, tripod_copy_channel(ctx, &gbr->planes[i], 0, bgr, i == 2 ? 2 : 1 - i)));
    return DONE;
}

outcome upload_picture(tripod_context *ctx, upload *to, const input_frame *frame, tripod_image *picture) {
    tripod_frame ready = view_planes(frame);
    const bool has_planes = ready.planes[1].memory;
    if (tripod_context_device(ctx)->kind != TRIPOD_CPU) {
        TRY(upload_frame(ctx, to, &ready));
        ready = to->frame;
    }
    *picture = ready.planes[0];
    if (!has_planes)
        return DONE;
    TRY(reserve_image(ctx, &to->converted, picture->width, picture->height, picture->depth, 3));
    *picture = to->converted;
    return ready.color == TRIPOD_BGR ? interleave(ctx, &ready, picture)
                                     : check_call(ctx, tripod_from_yuv(ctx, &ready, TRIPOD_BGR, picture));
}

outcome reserve_on_host(tripod_context *ctx, const tripod_image *like, tripod_image *host) {
    if (is_shaped(host, like->width, like->height, like->depth, like->channels))
        return DONE;
    tripod_image_destroy(ctx, host);
    return check_call(ctx,
                      tripod_image_create_pinned(ctx, like->width, like->height, like->depth, like->channels, host));
}

outcome download_image(tripod_context *ctx, const tripod_image *image, tripod_image *host) {
    TRY(reserve_on_host(ctx, image, host));
    TRY(check_call(ctx, tripod_copy(ctx, image, host)));
    return check_call(ctx, tripod_wait(ctx));
}

void release_upload(tripod_context *ctx, upload *to) {
    for (size_t i = 0; i < COUNT(to->frame.planes); i++)
        tripod_image_destroy(ctx, &to->frame.planes[i]);
    tripod_image_destroy(ctx, &to->converted);
}
