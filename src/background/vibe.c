/* The background handle: checks, each frame's random plan, and dispatch. */
#include "background/vibe.h"

#include <stdlib.h>
#include <tripod/background.h>

struct tripod_background {
    tripod_context *ctx;
    tripod_background_params params;
    tp_buffer model;
    int width, height, channels;
    int spare;
    u64 frames; /* Seen since the reset. */
};

enum { OWN_COINS, GIFT_COINS, OWN_PLANE, SHARED_PLANE, DIRECTION, DITHER };

static const tripod_background_params default_params = {
    .struct_size = sizeof default_params, .samples = 20, .matches = 2, .radius = 20, .update_interval = 16};

tripod_status tripod_background_defaults(tripod_background_params *params, size_t size) {
    return tp_give_defaults(params, size, &default_params);
}

tripod_status tripod_background_create(tripod_context *ctx, const tripod_background_params *given,
                                       tripod_background **out) {
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_background_params params = default_params;
    TP_TRY(tp_take_params(&ctx->device.message, &params, given));
    TP_TRY(TP_CHECK_RANGE(ctx, "samples", params.samples, 2, 64));
    TP_TRY(TP_CHECK_RANGE(ctx, "matches", params.matches, 1, params.samples));
    TP_TRY(TP_CHECK_RANGE(ctx, "radius", params.radius, 1, 255));
    TP_TRY(TP_CHECK_RANGE(ctx, "update_interval", params.update_interval, 1, 65536));
    *out = malloc(sizeof **out);
    if (!*out)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for a background model");
    **out = (tripod_background){.ctx = ctx, .params = params};
    return TRIPOD_OK;
}

void tripod_background_reset(tripod_background *bg) {
    if (bg)
        bg->frames = 0;
}

void tripod_background_destroy(tripod_background *bg) {
    if (bg)
        tp_release(bg->ctx, &bg->model);
    free(bg);
}

static vibe_job describe_model(const tripod_background *bg, const tripod_image *frame) {
    const s64 stride = TP_ROUND_UP((s64)bg->width, VIBE_PADDING) + VIBE_PADDING;
    return (vibe_job){.model = tp_plane_in(&bg->model, VIBE_PADDING, stride),
                      .frame = tp_plane_of(frame),
                      .width = bg->width,
                      .height = bg->height,
                      .channels = (u8)bg->channels,
                      .samples = (u8)bg->params.samples,
                      .matches = (u8)bg->params.matches,
                      .radius = (u8)bg->params.radius,
                      .spare = (u8)bg->spare};
}

static u32 draw(const tripod_background *bg, u32 purpose, u32 count) {
    return tp_random_below(tp_random(bg->params.seed, bg->frames, purpose), count);
}

static vibe_job plan_frame(const tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    vibe_job job = describe_model(bg, frame);
    job.mask = tp_plane_of(mask);
    job.own_key = tp_random(bg->params.seed, bg->frames, OWN_COINS);
    job.gift_key = tp_random(bg->params.seed, bg->frames, GIFT_COINS);
    /* Rounding at random makes the chance 1 / interval on average, where that is no multiple of 1/256. */
    const u32 interval = bg->params.update_interval;
    job.heads = (u16)((256 + draw(bg, DITHER, interval)) / interval);

    u32 own = draw(bg, OWN_PLANE, job.samples), shared = draw(bg, SHARED_PLANE, job.samples - 1);
    shared += shared >= own;
    job.own = (u8)(own + (own >= job.spare));
    job.shared = (u8)(shared + (shared >= job.spare));
    job.taken[0] = TP_MIN(TP_MIN(job.own, job.shared), job.spare);
    job.taken[2] = TP_MAX(TP_MAX(job.own, job.shared), job.spare);
    job.taken[1] = (u8)(job.own + job.shared + job.spare - job.taken[0] - job.taken[2]);

    int place = (int)draw(bg, DIRECTION, 8);
    place += place >= 4; /* The centre of the 3x3 square is no neighbour. */
    job.dx = (s8)(place % 3 - 1);
    job.dy = (s8)(place / 3 - 1);
    return job;
}

static tripod_status check_frame(const tripod_background *bg, const char *name, const tripod_image *frame) {
    const unsigned channels = bg->frames ? TP_BIT(bg->channels) : TP_BIT(1) | TP_BIT(3) | TP_BIT(4);
    TP_TRY(tp_check_image(bg->ctx, name, frame, TP_BIT(TRIPOD_U8), channels));
    TP_TRY(tp_check_sides(bg->ctx, name, frame, TRIPOD_MAX_SIDE));
    return bg->frames ? tp_check_size(bg->ctx, name, frame, bg->width, bg->height) : TRIPOD_OK;
}

static tripod_status check_batch(tripod_background *const *models, const tripod_image *frames,
                                 const tripod_image *masks, size_t count) {
    tripod_context *ctx = models[0]->ctx;
    if (!frames || !masks)
        return TP_REFUSE(ctx, "the %s is NULL", frames ? "mask" : "frame");
    for (size_t i = 0; i < count; i++) {
        if (!models[i] || models[i]->ctx != ctx)
            return TP_REFUSE(ctx, "model %zu of the batch is NULL, or has another context", i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (models[earlier] == models[i])
                return TP_REFUSE(ctx, "models %zu and %zu of the batch are the same", earlier, i);
        TP_TRY(check_frame(models[i], "the frame", &frames[i]));
        TP_TRY(tp_check_matching(ctx, "the mask", &masks[i], &frames[i], TRIPOD_U8, 1));
        TP_TRY(tp_check_not_in_place(ctx, &frames[i], &masks[i]));
    }
    return TRIPOD_OK;
}

static tripod_status size_model(tripod_background *bg, const tripod_image *frame) {
    bg->width = (int)frame->width;
    bg->height = (int)frame->height;
    bg->channels = frame->channels;
    bg->spare = bg->params.samples;
    const vibe_job job = describe_model(bg, frame);
    return tp_reserve(bg->ctx, &bg->model, TP_ON_DEVICE, VIBE_PADDING + vibe_row(&job, job.samples + 1, 0));
}

/* Runs one job, which touches about `planes` planes of the model. */
static tripod_status run(tripod_context *ctx, const vibe_job *job, tp_cpu_kernel *cpu, const tp_gpu_kernel *gpu,
                         int planes) {
    if (tp_on_gpu(ctx))
        return tp_launch(ctx, gpu, tp_span_threads(job->width, job->height), job);
    return tp_parallel(ctx, cpu, job, job->height, planes * vibe_row(job, 0, 1), vibe_scratch_bytes(job));
}

/* Steps the models that are seeded and have this many channels. */
static tripod_status step_on_gpu(tripod_background *const *models, const tripod_image *frames,
                                 const tripod_image *masks, size_t count, int channels) {
    static const tp_gpu_kernel kernels[] = {[1] = TP_GPU_BATCH_KERNEL(vibe, vibe_step_1, vibe_job, 3),
                                            [3] = TP_GPU_BATCH_KERNEL(vibe, vibe_step_3, vibe_job, 3),
                                            [4] = TP_GPU_BATCH_KERNEL(vibe, vibe_step_4, vibe_job, 3)};
    vibe_job jobs[TP_CUDA_BATCH];
    size_t queued = 0;
    s64 threads = 0;
    for (size_t i = 0; i < count; i++) {
        if (models[i]->frames && models[i]->channels == channels) {
            jobs[queued++] = plan_frame(models[i], &frames[i], &masks[i]);
            threads = TP_MAX(threads, tp_span_threads(frames[i].width, frames[i].height));
        }
        if (queued == TP_COUNT(jobs) || (queued && i + 1 == count)) {
            TP_TRY(tp_launch_batch(models[0]->ctx, &kernels[channels], threads, jobs, queued));
            queued = 0;
            threads = 0;
        }
    }
    return TRIPOD_OK;
}

tripod_status tripod_background_apply_batch(tripod_background *const *models, const tripod_image *frames,
                                            const tripod_image *masks, size_t count) {
    static const tp_gpu_kernel seed = TP_GPU_KERNEL(vibe, vibe_seed, vibe_job, 3);
    if (!count)
        return TRIPOD_OK;
    if (!models || !models[0])
        return TRIPOD_BAD_ARGUMENT;
    tripod_context *ctx = models[0]->ctx;
    TP_TRY(check_batch(models, frames, masks, count));
    for (size_t i = 0; i < count; i++)
        if (!models[i]->frames)
            TP_TRY(size_model(models[i], &frames[i]));

    for (int channels = 1; tp_on_gpu(ctx) && channels <= 4; channels++)
        TP_TRY(step_on_gpu(models, frames, masks, count, channels));
    for (size_t i = 0; i < count; i++) {
        tripod_background *bg = models[i];
        const vibe_job job = plan_frame(bg, &frames[i], &masks[i]);
        if (!bg->frames)
            TP_TRY(run(ctx, &job, TP_PICK(ctx, tp_vibe_seed), &seed, job.samples));
        else if (!tp_on_gpu(ctx))
            TP_TRY(run(ctx, &job, TP_PICK(ctx, tp_vibe_step), NULL, 6));
        if (bg->frames++)
            bg->spare = job.shared;
    }
    return TRIPOD_OK;
}

tripod_status tripod_background_apply(tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    return tripod_background_apply_batch(&bg, frame, mask, 1);
}

tripod_status tripod_background_picture(tripod_background *bg, const tripod_image *picture) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(vibe, vibe_picture, vibe_job, 2);
    if (!bg)
        return TRIPOD_BAD_ARGUMENT;
    if (!bg->frames)
        return TP_REFUSE(bg->ctx, "the background model has seen no frame yet");
    TP_TRY(check_frame(bg, "the picture", picture));
    const vibe_job job = describe_model(bg, picture);
    return run(bg->ctx, &job, TP_PICK(bg->ctx, tp_vibe_picture), &kernel, job.samples);
}
