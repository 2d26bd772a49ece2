/* Buffers, images and copies on a context's device. */
#include "device/context.h"

#include <string.h>

static const tp_backend *backend_for(const tripod_context *ctx, tp_place place) {
    return place == TP_ON_HOST ? &tp_cpu_backend : ctx->device.backend;
}

static tripod_status allocate(tripod_context *ctx, tp_place place, size_t size, void **memory) {
    return backend_for(ctx, place)->allocate(&ctx->device, size, place == TP_PINNED, memory);
}

static tripod_status zero(tripod_context *ctx, tp_place place, void *memory, size_t size) {
    return backend_for(ctx, place == TP_ON_DEVICE ? place : TP_ON_HOST)->zero(&ctx->device, memory, size);
}

void tp_release(tripod_context *ctx, tp_buffer *buffer) {
    if (buffer->memory) {
        /* Queued work may still use it. A failure here must not hide the one that is being cleaned up. */
        const tripod_message before = ctx->device.message;
        ctx->has_lost_work = tripod_wait(ctx) != TRIPOD_OK;
        backend_for(ctx, buffer->place)->release(&ctx->device, buffer->memory, buffer->place == TP_PINNED);
        ctx->device.message = before;
    }
    *buffer = (tp_buffer){0};
}

tripod_status tp_reserve(tripod_context *ctx, tp_buffer *buffer, tp_place place, size_t size) {
    if (size <= buffer->size)
        return TRIPOD_OK;
    tp_release(ctx, buffer);
    void *memory;
    TP_TRY(allocate(ctx, place, size, &memory));
    *buffer = (tp_buffer){memory, size, place};
    return zero(ctx, place, memory, size);
}

static tripod_status create_image(tripod_context *ctx, tp_place place, s64 width, s64 height, tripod_depth depth,
                                  int channels, tripod_image *out) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    if (!out)
        return TP_REFUSE(ctx, "out is NULL");
    *out = (tripod_image){0};
    tripod_image image = tripod_image_wrap(NULL, width, height, depth, channels);
    TP_TRY(tp_check_format(&ctx->device.message, "the image", &image, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    image.device = place == TP_ON_DEVICE ? ctx->device.info.kind : TRIPOD_CPU;
    /* Padding a short row would multiply the size of a skinny image. */
    if (image.stride > 64)
        image.stride = TP_ROUND_UP(image.stride, 64);
    TP_TRY(allocate(ctx, place, (size_t)(image.stride * height), &image.memory));
    *out = image;
    return TRIPOD_OK;
}

tripod_status tripod_image_create(tripod_context *ctx, int64_t width, int64_t height, tripod_depth depth, int channels,
                                  tripod_image *out) {
    return create_image(ctx, TP_ON_DEVICE, width, height, depth, channels, out);
}

tripod_status tripod_image_create_pinned(tripod_context *ctx, int64_t width, int64_t height, tripod_depth depth,
                                         int channels, tripod_image *out) {
    return create_image(ctx, TP_PINNED, width, height, depth, channels, out);
}

void tripod_image_destroy(tripod_context *ctx, tripod_image *image) {
    if (!ctx || !image)
        return;
    tp_release(ctx, &(tp_buffer){image->memory, 0, image->device == TRIPOD_CPU ? TP_PINNED : TP_ON_DEVICE});
    *image = (tripod_image){0};
}

tripod_status tp_reserve_image(tripod_context *ctx, tripod_image *image, tp_place place, s64 width, s64 height,
                               tripod_depth depth, int channels) {
    if (image->width == width && image->height == height && image->depth == depth && image->channels == channels)
        return TRIPOD_OK;
    tripod_image_destroy(ctx, image);
    TP_TRY(create_image(ctx, place, width, height, depth, channels, image));
    return zero(ctx, place, image->memory, (size_t)(image->stride * height));
}

tripod_status tp_reserve_view(tripod_context *ctx, tp_buffer *buffer, tp_place place, s64 width, s64 height,
                              tripod_depth depth, int channels, tripod_image *view) {
    tripod_image image = tripod_image_wrap(NULL, width, height, depth, channels);
    image.device = place == TP_ON_DEVICE ? ctx->device.info.kind : TRIPOD_CPU;
    image.stride = TP_ROUND_UP(image.stride, 64);
    TP_TRY(tp_reserve(ctx, buffer, place, (size_t)(image.stride * height)));
    image.memory = buffer->memory;
    *view = image;
    return TRIPOD_OK;
}

tripod_status tp_upload(tripod_context *ctx, const void *from, tp_buffer *to, size_t bytes) {
    TP_TRY(tp_reserve(ctx, to, TP_ON_DEVICE, bytes));
    const tp_transfer transfer = {{(uintptr_t)from, 0, 0}, tp_plane_in(to, 0, 0), true, false, bytes, 1};
    return ctx->device.backend->copy(&ctx->device, &transfer);
}

tripod_status tp_download(tripod_context *ctx, tp_plane from, void *to, size_t bytes) {
    const tp_transfer transfer = {from, {(uintptr_t)to, 0, 0}, false, true, bytes, 1};
    return ctx->device.backend->copy(&ctx->device, &transfer);
}

tripod_status tripod_copy(tripod_context *ctx, const tripod_image *src, const tripod_image *dst) {
    TP_TRY(tp_check_image_or_host(ctx, "src", src, TP_ANY_DEPTH, TP_ANY_CHANNELS));
    TP_TRY(tp_check_image_or_host(ctx, "dst", dst, TP_BIT(src->depth), TP_BIT(src->channels)));
    TP_TRY(tp_check_size(ctx, "dst", dst, src->width, src->height));

    const s64 row_bytes = tp_row_bytes(src);
    tp_transfer transfer = {tp_plane_of(src),          tp_plane_of(dst),  src->device == TRIPOD_CPU,
                            dst->device == TRIPOD_CPU, (size_t)row_bytes, (size_t)src->height};
    const tp_backend *backend = ctx->device.backend;
    if (transfer.from_host && transfer.to_host) {
        TP_TRY(tripod_wait(ctx));
        backend = &tp_cpu_backend;
    }
    if (src->stride == row_bytes && dst->stride == row_bytes) {
        transfer.row_bytes *= transfer.rows;
        transfer.rows = 1;
    }
    /* Drivers take only strides that are positive and fit 31 bits. Others go row by row. */
    if (transfer.rows == 1 || (TP_MIN(src->stride, dst->stride) > 0 && TP_MAX(src->stride, dst->stride) <= INT32_MAX))
        return backend->copy(&ctx->device, &transfer);
    transfer.rows = 1;
    for (s64 y = 0; y < src->height; y++) {
        TP_TRY(backend->copy(&ctx->device, &transfer));
        transfer.from.offset += src->stride;
        transfer.to.offset += dst->stride;
    }
    return TRIPOD_OK;
}
