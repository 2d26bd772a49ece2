#include "report/report.h"

#include <string.h>

static const enum AVPixelFormat drawable_formats[] = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_NONE};
static const uint8_t green_yuv[] = {160, 70, 50};

outcome open_annotation(annotation *video, const char *name, const watch_run *run) {
    const int width = FFALIGN(run->width, 2), height = FFALIGN(run->height, 2);
    video->drawable = (converter){.formats = drawable_formats, .width = width, .height = height};
    const writer_params params = {PLAYABLE_VIDEO,    width,     height,
                                  *drawable_formats, run->rate, tripod_context_threads(run->ctx)};
    return open_writer(name, params, &video->out);
}

/* In chroma pixels, so that edges keep their colour. */
static void fill(AVFrame *picture, int left, int top, int right, int bottom) {
    for (int plane = 0; plane < 3; plane++) {
        const int scale = plane ? 1 : 2;
        for (int y = top * scale; y < bottom * scale; y++)
            memset(picture->data[plane] + (ptrdiff_t)y * picture->linesize[plane] + (ptrdiff_t)left * scale,
                   green_yuv[plane], (size_t)(right - left) * scale);
    }
}

static void draw_box(AVFrame *picture, const tripod_blob *box) {
    const int left = box->left / 2, right = (box->left + box->width + 1) / 2;
    const int top = box->top / 2, bottom = (box->top + box->height + 1) / 2;
    const int thickness = FFMIN3(1 + picture->height / 1000, right - left, bottom - top);
    fill(picture, left, top, right, top + thickness);
    fill(picture, left, bottom - thickness, right, bottom);
    fill(picture, left, top, left + thickness, bottom);
    fill(picture, right - thickness, top, right, bottom);
}

outcome annotate_frame(annotation *video, const input_frame *frame, const tripod_watch_result *result) {
    forget_ffmpeg_error();
    int error = convert_frame(&video->drawable, frame->picture);
    /* The decoder may still need the original. */
    if (error < 0 || (error = av_frame_make_writable(frame->picture)) < 0)
        return FAIL(FAILED, "cannot draw on a frame: %s", ffmpeg_cause(error));
    for (size_t i = 0; i < result->object_count; i++)
        draw_box(frame->picture, &result->objects[i]);
    return write_frame(video->out, frame->picture, frame->time_s);
}

outcome close_annotation(annotation *video) {
    close_converter(&video->drawable);
    return close_writer(video->out);
}
