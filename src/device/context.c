#include "device/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <tripod/pixel.h>

static const tripod_context_params default_params = {.struct_size = sizeof default_params, .device = "cpu"};

tripod_status tripod_context_defaults(tripod_context_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

static tripod_status choose_threads(tripod_message *message, int asked, int *threads) {
    TP_TRY(tp_check_range(message, "threads", asked, 0, TP_MOST_THREADS));
    const char *text = getenv("TRIPOD_THREADS");
    long count = asked;
    if (!asked && text && *text) {
        char *end;
        count = strtol(text, &end, 10);
        if (*end || count < 0 || count > TP_MOST_THREADS)
            return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "TRIPOD_THREADS is '%s', but must be a number from 0 to %d",
                           text, TP_MOST_THREADS);
    }
    const int cores = tp_core_count();
    *threads = count ? (int)count : TP_CLAMP(cores, 1, TP_MOST_THREADS);
    return TRIPOD_OK;
}

static void release_device_memory(tripod_context *ctx) {
    tripod_wait(ctx);
    tp_release(ctx, &ctx->scratch);
    tp_release(ctx, &ctx->between);
    tp_release(ctx, &ctx->thread_scratch);
    tp_release(ctx, &ctx->results);
    tp_unload_kernels(ctx, NULL);
}

/* A driver that is too old, or whose compiler is broken, lists and opens its GPU all the same. */
static bool runs_a_kernel(void *arg) {
    enum { VALUE = 42 };
    tripod_context *ctx = arg;
    u8 result = 0;
    const tripod_image on_host = tripod_image_wrap(&result, 1, 1, TRIPOD_U8, 1);
    tripod_image pixel = {0};
    const bool is_queued = tripod_image_create(ctx, 1, 1, TRIPOD_U8, 1, &pixel) == TRIPOD_OK &&
                           tripod_convert(ctx, &pixel, 0, VALUE, &pixel) == TRIPOD_OK &&
                           tripod_copy(ctx, &pixel, &on_host) == TRIPOD_OK;
    const bool has_run = tripod_wait(ctx) == TRIPOD_OK && is_queued && result == VALUE;
    tripod_image_destroy(ctx, &pixel);
    if (!has_run)
        release_device_memory(ctx);
    ctx->has_lost_work = false;
    return has_run;
}

static tripod_status open_context(tripod_context *ctx, const tripod_context_params *given) {
    tripod_message *message = &ctx->device.message;
    tripod_context_params params = default_params;
    TP_TRY(tp_take_params(message, &params, given));
    TP_TRY(choose_threads(message, params.threads, &ctx->threads));
    TP_TRY(tp_choose_cpu_level(message, params.cpu_level ? params.cpu_level : getenv("TRIPOD_CPU"), &ctx->cpu_level));
    ctx->bytes_per_thread = 512 << 10;
    const char *name = params.device ? params.device : default_params.device;
    const bool automatic = strcmp(name, "auto") == 0;
    if (params.stream && (automatic || strcmp(name, "cpu") == 0))
        return TP_FAIL(message, TRIPOD_BAD_ARGUMENT, "a stream needs the device cuda or opencl, not %s", name);
    TP_TRY(automatic ? tp_open_best_device(&ctx->device, runs_a_kernel, ctx)
                     : tp_open_device(&ctx->device, name, params.stream));
    pthread_mutex_init(&ctx->lending, NULL);
    if (params.kernels_from && ctx->device.info.kind == TRIPOD_CUDA &&
        strcmp(ctx->device.info.name, params.kernels_from->device.info.name) == 0)
        ctx->lender = params.kernels_from;
    if (!tp_on_gpu(ctx))
        tp_describe_cpu(&ctx->device.info, ctx->cpu_level);
    return TRIPOD_OK;
}

tripod_status tripod_context_create(const tripod_context_params *params, tripod_context **out, tripod_message *why) {
    tripod_message unread;
    why = why ? why : &unread;
    if (!out)
        return TP_FAIL(why, TRIPOD_BAD_ARGUMENT, "out is NULL");
    *out = NULL;
    tripod_context *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return TP_FAIL(why, TRIPOD_OUT_OF_MEMORY, "no memory for a context");
    const tripod_status status = open_context(ctx, params);
    *why = ctx->device.message;
    if (status == TRIPOD_OK)
        *out = ctx;
    else
        free(ctx);
    return status;
}

void tripod_context_destroy(tripod_context *ctx) {
    if (!ctx)
        return;
    release_device_memory(ctx);
    tp_pool_destroy(ctx->pool);
    ctx->device.backend->close(&ctx->device);
    free(ctx);
}

const char *tripod_context_message(const tripod_context *ctx) {
    return ctx ? ctx->device.message.text : "the context is NULL";
}

const tripod_device_info *tripod_context_device(const tripod_context *ctx) { return ctx ? &ctx->device.info : NULL; }

int tripod_context_threads(const tripod_context *ctx) { return ctx ? ctx->threads : 0; }

void *tripod_context_stream(const tripod_context *ctx) { return ctx ? ctx->device.stream : NULL; }

tripod_status tripod_context_set_stream(tripod_context *ctx, void *stream) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    if (!ctx->device.backend->switch_stream)
        return TP_ERROR(ctx, TRIPOD_UNSUPPORTED, "%s cannot change its stream", ctx->device.info.name);
    if (!stream)
        return TP_REFUSE(ctx, "the stream is NULL; the default stream is cudaStreamLegacy");
    return stream == ctx->device.stream ? TRIPOD_OK : ctx->device.backend->switch_stream(&ctx->device, stream);
}

tripod_status tripod_wait(tripod_context *ctx) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    const bool has_lost_work = ctx->has_lost_work;
    ctx->has_lost_work = false;
    TP_TRY(ctx->device.backend->wait(&ctx->device));
    return has_lost_work ? TP_ERROR(ctx, TRIPOD_DEVICE_FAILED, "earlier work on %s failed", ctx->device.info.name)
                         : TRIPOD_OK;
}

static tripod_status host_time_when_idle(tripod_context *ctx, double *seconds) {
    TP_TRY(tripod_wait(ctx));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    return TRIPOD_OK;
}

tripod_status tripod_stopwatch_start(tripod_context *ctx) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    TP_TRY(host_time_when_idle(ctx, &ctx->stopwatch_s));
    return ctx->device.backend->start_clock ? ctx->device.backend->start_clock(&ctx->device) : TRIPOD_OK;
}

tripod_status tripod_stopwatch_stop(tripod_context *ctx, double *seconds) {
    if (!ctx)
        return TRIPOD_BAD_ARGUMENT;
    if (!seconds || ctx->stopwatch_s == 0)
        return TP_REFUSE(ctx, "%s", seconds ? "the stopwatch was not started" : "seconds is NULL");
    if (ctx->device.backend->stop_clock)
        return ctx->device.backend->stop_clock(&ctx->device, seconds);
    TP_TRY(host_time_when_idle(ctx, seconds));
    *seconds -= ctx->stopwatch_s;
    return TRIPOD_OK;
}
