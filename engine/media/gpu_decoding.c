#include "media/gpu_decoding.h"

/* FFmpeg's header wants CUDA's only for these two. */
#define CUDA_VERSION 12000
typedef void *CUcontext, *CUstream;
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/imgutils.h>
#include <string.h>

AVBufferRef *claim_gpu_for_decoding(const char *device) {
    AVBufferRef *gpu = NULL;
    const char *colon = strchr(device, ':');
    if (strncmp(device, "cuda", 4) == 0 || strcmp(device, "auto") == 0)
        av_hwdevice_ctx_create(&gpu, AV_HWDEVICE_TYPE_CUDA, colon ? colon + 1 : "0", NULL, AV_CUDA_USE_PRIMARY_CONTEXT);
    return gpu;
}

static bool is_plain_420(enum AVPixelFormat format) {
    return format == AV_PIX_FMT_YUV420P || format == AV_PIX_FMT_YUVJ420P;
}

/* FFmpeg asks again without the GPU's format if that fails to start. The CPU's comes last. */
static enum AVPixelFormat choose_format(AVCodecContext *decoder, const enum AVPixelFormat *formats) {
    while (formats[1] != AV_PIX_FMT_NONE && (*formats != AV_PIX_FMT_CUDA || !is_plain_420(decoder->sw_pix_fmt)))
        formats++;
    return *formats;
}

AVBufferRef *claim_stream(tripod_context *ctx) {
    AVBufferRef *gpu = claim_gpu_for_decoding(tripod_context_device(ctx)->name);
    if (gpu)
        ((AVCUDADeviceContext *)((AVHWDeviceContext *)gpu->data)->hwctx)->stream = tripod_context_stream(ctx);
    return gpu;
}

void offer_gpu_to(AVCodecContext *decoder, gpu_decoding gpu) {
    const enum AVCodecID codec = decoder->codec_id;
    const bool is_exact = codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9;
    if (!gpu.ctx || !(is_exact || gpu.any_codec) || !is_plain_420(decoder->pix_fmt))
        return;
    if (!(decoder->hw_device_ctx = claim_stream(gpu.ctx)))
        return;
    decoder->get_format = choose_format;
    decoder->thread_count = 1;
    /* The frames that wait to be analysed, the one in hand, and a thumbnail's. */
    decoder->extra_hw_frames = 12;
}

static int split_chroma(const AVFrame *nv12, AVFrame *planar) {
    planar->format = nv12->color_range == AVCOL_RANGE_JPEG ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P;
    planar->width = nv12->width;
    planar->height = nv12->height;
    const int error = av_frame_get_buffer(planar, 0);
    if (error < 0)
        return error;
    av_image_copy_plane(planar->data[0], planar->linesize[0], nv12->data[0], nv12->linesize[0], nv12->width,
                        nv12->height);
    for (ptrdiff_t y = 0; y < (nv12->height + 1) / 2; y++) {
        const uint8_t *pairs = nv12->data[1] + y * nv12->linesize[1];
        uint8_t *u = planar->data[1] + y * planar->linesize[1], *v = planar->data[2] + y * planar->linesize[2];
        for (ptrdiff_t x = 0, count = (nv12->width + 1) / 2; x < count; x++) {
            u[x] = pairs[2 * x];
            v[x] = pairs[2 * x + 1];
        }
    }
    return av_frame_copy_props(planar, nv12);
}

int bring_to_host(AVFrame *frame) {
    if (!frame->hw_frames_ctx)
        return 0;
    AVFrame *nv12 = av_frame_alloc();
    int error = nv12 ? av_hwframe_transfer_data(nv12, frame, 0) : AVERROR(ENOMEM);
    if (error >= 0 && (error = av_frame_copy_props(nv12, frame)) >= 0) {
        av_frame_unref(frame);
        error = split_chroma(nv12, frame);
    }
    av_frame_free(&nv12);
    return error;
}
