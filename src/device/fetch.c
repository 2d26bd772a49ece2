#include "device/fetch.h"

/* A kernel follows another sooner than the copy engine does, but is the slower one at moving much. */
enum { MOST_BYTES_BY_KERNEL = 256 << 10 };

tripod_status tp_reserve_results(tripod_context *ctx, tp_results *results, size_t bytes, tp_plane *plane) {
    const bool is_direct = !tp_on_gpu(ctx) || ctx->device.kernels_reach_pinned;
    TP_TRY(tp_reserve(ctx, &results->host, TP_PINNED, bytes));
    TP_TRY(tp_reserve(ctx, &results->device, TP_ON_DEVICE, is_direct ? 0 : bytes));
    *plane = tp_plane_in(is_direct ? &results->host : &results->device, 0, 0);
    return TRIPOD_OK;
}

tripod_status tp_request_results(tripod_context *ctx, const tp_results *results, size_t bytes) {
    if (results->device.memory)
        TP_TRY(tp_download(ctx, tp_plane_in(&results->device, 0, 0), results->host.memory, bytes));
    return ctx->device.backend->mark ? ctx->device.backend->mark(&ctx->device) : TRIPOD_OK;
}

tripod_status tp_wait_for_results(tripod_context *ctx) {
    return ctx->device.backend->mark ? ctx->device.backend->wait_for_mark(&ctx->device) : tripod_wait(ctx);
}

static tripod_status fetch(tripod_context *ctx, tp_plane from, size_t bytes) {
    tp_buffer *to = &ctx->results;
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(fetch, fetch, fetch_job, 2);
    bytes = TP_ROUND_UP(bytes, 16);
    if (bytes > to->size)
        TP_TRY(tp_reserve(ctx, to, TP_PINNED, 2 * bytes));
    const fetch_job job = {from, tp_plane_in(to, 0, 0), (s64)bytes / 16};
    TP_TRY(ctx->device.kernels_reach_pinned && bytes <= MOST_BYTES_BY_KERNEL
               ? tp_launch(ctx, &kernel, job.vectors, &job)
               : tp_download(ctx, from, to->memory, bytes));
    return tripod_wait(ctx);
}

tripod_status tp_fetch_list(tripod_context *ctx, tp_plane list, size_t item_bytes, size_t expected) {
    TP_TRY(fetch(ctx, list, sizeof(tp_list_header) + expected * item_bytes));
    const size_t count = ((const tp_list_header *)ctx->results.memory)->count;
    return count > expected ? fetch(ctx, list, sizeof(tp_list_header) + count * item_bytes) : TRIPOD_OK;
}
