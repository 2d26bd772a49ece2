#include "media/shrinker.h"

#include "media/frame_view.h"

static bool open_shrinker(shrinker *with) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.threads = 1;
    return tripod_context_create(&params, &with->ctx, NULL) == TRIPOD_OK;
}

AVFrame *shrink_frame(shrinker *with, const AVFrame *frame, int width, int height) {
    const tripod_frame large = view_as_frame(frame);
    const bool can_shrink = !frame->hw_frames_ctx && large.color > TRIPOD_RGB && large.planes[2].memory &&
                            width < frame->width && (with->ctx || open_shrinker(with));
    AVFrame *made = can_shrink ? av_frame_alloc() : NULL;
    if (!made)
        return NULL;
    made->format = AV_PIX_FMT_YUV420P;
    made->width = width;
    made->height = height;
    made->colorspace = frame->colorspace;
    made->color_range =
        large.color == TRIPOD_YUV_601_FULL || large.color == TRIPOD_YUV_709_FULL ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    bool has_failed = av_frame_get_buffer(made, 0) < 0;
    for (int i = 0; i < 3 && !has_failed; i++)
        has_failed = tripod_resize(with->ctx, &large.planes[i], TRIPOD_AREA, &view_as_frame(made).planes[i]);
    if (has_failed)
        av_frame_free(&made);
    return made;
}

void close_shrinker(shrinker *with) { tripod_context_destroy(with->ctx); }
