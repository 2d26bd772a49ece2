/* NVDEC, through FFmpeg. Its frames stay on the device, and are ready in the order of the context's stream. */
#ifndef MEDIA_GPU_DECODING_H
#define MEDIA_GPU_DECODING_H

#include "media/input.h"

#include <libavcodec/avcodec.h>

/* FFmpeg shares a device's primary context only if it was the first to start it. Call this before any tripod context
 * on `device`, and keep the result, which is NULL where there is no such GPU. */
AVBufferRef *claim_gpu_for_decoding(const char *device);

/* Before the decoder is opened. What the GPU turns out not to support is decoded on the CPU. */
void offer_gpu_to(AVCodecContext *decoder, gpu_decoding gpu);

/* The device of `ctx` as FFmpeg knows it, with that context's stream. NULL if that fails. */
AVBufferRef *claim_stream(tripod_context *ctx);

/* Makes a GPU's frame what the CPU would have decoded. Leaves others as they are. Returns 0 or an FFmpeg error. */
int bring_to_host(AVFrame *frame);

#endif
