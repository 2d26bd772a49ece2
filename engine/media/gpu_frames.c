#include "media/gpu_frames.h"

#include "media/frame_view.h"
#include "media/gpu_decoding.h"

#include <libavutil/common.h>
#include <libavutil/hwcontext.h>

/* Each allocation on a GPU holds up all threads that use it, so frames are cut from slabs. */
enum { SLAB_FRAMES = 8 };

typedef struct slabs {
    AVBufferRef *tall_frames;
    AVFrame *slab;
    int left;
} slabs;

static void free_piece(void *slab, uint8_t *piece) { av_buffer_unref((AVBufferRef **)&slab); }

#if LIBAVUTIL_VERSION_MAJOR >= 57
typedef size_t buffer_size;
#else
typedef int buffer_size;
#endif

static bool take_slab(slabs *from) {
    av_frame_unref(from->slab);
    from->left = av_hwframe_get_buffer(from->tall_frames, from->slab, 0) < 0 ? 0 : SLAB_FRAMES;
    return from->left;
}

static AVBufferRef *cut_piece(void *arg, buffer_size size) {
    slabs *from = arg;
    AVBufferRef *slab = from->left || take_slab(from) ? av_buffer_ref(from->slab->buf[0]) : NULL;
    AVBufferRef *piece = slab ? av_buffer_create(slab->data + --from->left * size, size, free_piece, slab, 0) : NULL;
    if (!piece)
        av_buffer_unref(&slab);
    return piece;
}

static void free_slabs(AVHWFramesContext *frames) {
    slabs *old = frames->user_opaque;
    av_buffer_pool_uninit(&frames->pool);
    av_frame_free(&old->slab);
    av_buffer_unref(&old->tall_frames);
    av_free(old);
}

static AVBufferRef *describe_frames(tripod_context *ctx, int width, int height) {
    AVBufferRef *gpu = claim_stream(ctx), *made = gpu ? av_hwframe_ctx_alloc(gpu) : NULL;
    av_buffer_unref(&gpu);
    if (made) {
        AVHWFramesContext *frames = (AVHWFramesContext *)made->data;
        frames->format = AV_PIX_FMT_CUDA;
        frames->sw_format = AV_PIX_FMT_NV12;
        frames->width = width;
        frames->height = height;
    }
    return made;
}

static bool cut_from_slabs(tripod_context *ctx, AVHWFramesContext *frames) {
    slabs *from = frames->user_opaque = av_mallocz(sizeof *from);
    if (!from)
        return false;
    frames->free = free_slabs;
    from->tall_frames = describe_frames(ctx, frames->width, SLAB_FRAMES * FFALIGN(frames->height, 2));
    return from->tall_frames && av_hwframe_ctx_init(from->tall_frames) >= 0 && (from->slab = av_frame_alloc()) &&
           take_slab(from) &&
           (frames->pool = av_buffer_pool_init2(from->slab->buf[0]->size / SLAB_FRAMES, from, cut_piece, NULL));
}

static bool fit_pool(gpu_frame_pool *pool, const AVFrame *frame) {
    const AVHWFramesContext *frames = pool->frames ? (AVHWFramesContext *)pool->frames->data : NULL;
    if (frames && frames->width == frame->width && frames->height == frame->height)
        return true;
    av_buffer_unref(&pool->frames);
    pool->frames = describe_frames(pool->ctx, frame->width, frame->height);
    if (pool->frames &&
        (!cut_from_slabs(pool->ctx, (AVHWFramesContext *)pool->frames->data) || av_hwframe_ctx_init(pool->frames) < 0))
        av_buffer_unref(&pool->frames);
    return pool->frames;
}

static bool copy_to_pool(tripod_context *ctx, gpu_frame_pool *pool, const AVFrame *frame, AVFrame *copy) {
    pthread_mutex_lock(&pool->lock);
    const bool has_memory = fit_pool(pool, frame) && av_hwframe_get_buffer(pool->frames, copy, 0) >= 0;
    pthread_mutex_unlock(&pool->lock);
    if (!has_memory || av_frame_copy_props(copy, frame) < 0)
        return false;
    const tripod_frame from = view_as_frame(frame), to = view_as_frame(copy);
    const bool has_failed =
        tripod_copy(ctx, &from.planes[0], &to.planes[0]) || tripod_copy(ctx, &from.planes[1], &to.planes[1]);
    return tripod_wait(ctx) == TRIPOD_OK && !has_failed;
}

AVFrame *keep_frame(tripod_context *ctx, gpu_frame_pool *pool, const AVFrame *frame) {
    if (!frame->hw_frames_ctx)
        return av_frame_clone(frame);
    AVFrame *copy = av_frame_alloc();
    if (copy && !copy_to_pool(ctx, pool, frame, copy))
        av_frame_free(&copy);
    return copy;
}

void close_frame_pool(gpu_frame_pool *pool) { av_buffer_unref(&pool->frames); }

size_t bytes_of_frame(const AVFrame *frame) {
    size_t bytes = 0;
    for (int i = 0; i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        bytes += frame->buf[i]->size;
    return FFMAX(bytes, 1);
}
