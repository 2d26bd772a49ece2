#include "media/frame_view.h"

#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
#include <string.h>

#define EIGHT_BITS                                                                                        \
    AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV440P, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUVJ420P,  \
        AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_NV12, AV_PIX_FMT_GRAY8, \
        AV_PIX_FMT_BGR24

const enum AVPixelFormat *list_formats(pixel_formats formats) {
    static const enum AVPixelFormat lists[][16] = {
        [EIGHT_BIT_FORMATS] = {EIGHT_BITS, AV_PIX_FMT_NONE},
        [DEEP_FORMATS] = {EIGHT_BITS, AV_PIX_FMT_GRAY16, AV_PIX_FMT_BGR48, AV_PIX_FMT_GRAYF32, AV_PIX_FMT_GBRPF32,
                          AV_PIX_FMT_NONE},
        [YUV420_FORMAT] = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_NONE},
        [BGR_FORMAT] = {AV_PIX_FMT_BGR24, AV_PIX_FMT_NONE},
    };
    return lists[formats];
}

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
