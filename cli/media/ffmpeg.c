#include "media/ffmpeg.h"

#include <libavutil/hwcontext.h>
#include <libavutil/log.h>
#include <libavutil/pixdesc.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char first_error[256];

static void keep_error(void *source, int level, const char *format, va_list args) {
    if (level > AV_LOG_ERROR || *first_error)
        return;
    vsnprintf(first_error, sizeof first_error, format, args);
    size_t length = strcspn(first_error, "\n");
    while (length && strchr(". ", first_error[length - 1]))
        length--;
    first_error[length] = 0;
}

void capture_ffmpeg_log(void) { av_log_set_callback(keep_error); }

void forget_ffmpeg_error(void) { *first_error = 0; }

const char *logged_ffmpeg_error(void) { return first_error; }

const char *ffmpeg_cause(int code) {
    if (!*first_error)
        av_strerror(code, first_error, sizeof first_error);
    return first_error;
}

#define EIGHT_BIT_FORMATS                                                                                 \
    AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV440P, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUVJ420P,  \
        AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_NV12, AV_PIX_FMT_GRAY8, \
        AV_PIX_FMT_BGR24

const enum AVPixelFormat frame_formats[] = {EIGHT_BIT_FORMATS, AV_PIX_FMT_NONE};
const enum AVPixelFormat deep_frame_formats[] = {EIGHT_BIT_FORMATS,  AV_PIX_FMT_GRAY16,  AV_PIX_FMT_BGR48,
                                                 AV_PIX_FMT_GRAYF32, AV_PIX_FMT_GBRPF32, AV_PIX_FMT_NONE};

static tripod_color color_of(const AVFrame *frame, const AVPixFmtDescriptor *format) {
    if (format->nb_components == 1 || format->flags & AV_PIX_FMT_FLAG_RGB)
        return TRIPOD_BGR;
    const bool full = frame->color_range == AVCOL_RANGE_JPEG || strncmp(format->name, "yuvj", 4) == 0;
    if (frame->colorspace == AVCOL_SPC_BT709)
        return full ? TRIPOD_YUV_709_FULL : TRIPOD_YUV_709;
    return full ? TRIPOD_YUV_601_FULL : TRIPOD_YUV_601;
}

tripod_frame view_as_frame(const AVFrame *frame) {
    const enum AVPixelFormat layout =
        frame->hw_frames_ctx ? ((AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format : frame->format;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(layout);
    tripod_frame view = {.color = color_of(frame, format)};
    const tripod_depth depth = format->comp->depth == 32   ? TRIPOD_F32
                               : format->comp->depth == 16 ? TRIPOD_U16
                                                           : TRIPOD_U8;
    for (int i = 0; i < av_pix_fmt_count_planes(layout); i++) {
        view.planes[i] = tripod_image_wrap(frame->data[i], AV_CEIL_RSHIFT(frame->width, i ? format->log2_chroma_w : 0),
                                           AV_CEIL_RSHIFT(frame->height, i ? format->log2_chroma_h : 0), depth,
                                           format->comp[i].step / (int)tripod_depth_size(depth));
        view.planes[i].stride = frame->linesize[i];
        view.planes[i].device = frame->hw_frames_ctx ? TRIPOD_CUDA : TRIPOD_CPU;
    }
    return view;
}

enum AVPixelFormat format_of(const tripod_image *image) {
    if (image->depth == TRIPOD_U8)
        return image->channels == 1 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_BGR24;
    return image->channels == 1 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_BGR48;
}

void view_as_avframe(const tripod_image *image, enum AVPixelFormat format, AVFrame *frame) {
    frame->format = format;
    frame->width = (int)image->width;
    frame->height = (int)image->height;
    frame->data[0] = (uint8_t *)image->memory + image->offset;
    frame->linesize[0] = (int)image->stride;
}
