/* Each frame's random plan, and dispatch. */
#include "background/vibe.h"

#include "background/background.h"

enum { OWN_UPDATES, NEIGHBOUR_UPDATES, OWN_PLANE, SHARED_PLANE, DIRECTION, DITHER };

static bool is_vibe(const tripod_background *bg) { return bg->params.model == TRIPOD_VIBE; }

static vibe_job describe_model(const tripod_background *bg, const tripod_image *frame) {
    const s64 stride = TP_ROUND_UP((s64)bg->width, VIBE_PADDING) + VIBE_PADDING;
    return (vibe_job){.model = tp_plane_in(&bg->model, VIBE_PADDING, stride),
                      .frame = tp_plane_of(frame),
                      .width = bg->width,
                      .height = bg->height,
                      .row_units = (u32)(stride / VIBE_PADDING * vibe_colors(bg->channels)),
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
    job.own_key = tp_random(bg->params.seed, bg->frames, OWN_UPDATES);
    job.neighbour_key = tp_random(bg->params.seed, bg->frames, NEIGHBOUR_UPDATES);
    /* Rounding at random makes the chance 1 / interval on average, where that is no multiple of 1/256. */
    const u32 interval = bg->params.update_interval;
    job.update_chance = (u16)((256 + draw(bg, DITHER, interval)) / interval);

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

static tripod_status size_model(tripod_background *bg, const tripod_image *frame) {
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
        if (is_vibe(models[i]) && models[i]->frames && models[i]->channels == channels) {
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

tripod_status tp_apply_vibe(tripod_background *const *models, const tripod_image *frames, const tripod_image *masks,
                            size_t count) {
    static const tp_gpu_kernel seed = TP_GPU_KERNEL(vibe, vibe_seed, vibe_job, 3);
    tripod_context *ctx = models[0]->ctx;
    for (size_t i = 0; i < count; i++)
        if (is_vibe(models[i]) && !models[i]->frames)
            TP_TRY(size_model(models[i], &frames[i]));

    for (int channels = 1; tp_on_gpu(ctx) && channels <= 4; channels++)
        TP_TRY(step_on_gpu(models, frames, masks, count, channels));
    for (size_t i = 0; i < count; i++) {
        tripod_background *bg = models[i];
        if (!is_vibe(bg))
            continue;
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

tripod_status tp_draw_vibe(tripod_background *bg, const tripod_image *picture) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(vibe, vibe_picture, vibe_job, 2);
    const vibe_job job = describe_model(bg, picture);
    return run(bg->ctx, &job, TP_PICK(bg->ctx, tp_vibe_picture), &kernel, job.samples);
}
