/* Frames that wait in a queue, on a GPU or not. */
#ifndef MEDIA_GPU_FRAMES_H
#define MEDIA_GPU_FRAMES_H

#include "base/thread.h"

#include <libavutil/frame.h>

/* Frames on the device of `ctx`, for any thread. Starts with the context and the lock. */
typedef struct gpu_frame_pool {
    tripod_context *ctx;
    pthread_mutex_t lock;
    AVBufferRef *frames;
} gpu_frame_pool;

/* A frame that can wait for long, or NULL. NVDEC has few to lend, so one of those is copied into the pool. `ctx` is the
 * one that the decoder was offered. */
AVFrame *keep_frame(tripod_context *ctx, gpu_frame_pool *pool, const AVFrame *frame);
/* Its frames may outlive it. */
void close_frame_pool(gpu_frame_pool *pool);

/* The memory that it holds, wherever that is. */
size_t bytes_of_frame(const AVFrame *frame);

#endif
