#include "background/adaptive.h"

#include "background/background.h"
#include "background/learning.h"

#include <tripod/blobs.h>

/* The picture must be several times larger than the search. */
static int reach_for(int shorter) { return shorter >= 600 ? MOST_REACH : shorter >= 96 ? 16 : shorter >= 48 ? 8 : 0; }

static adaptive_job describe(const tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    const u32 row = TP_CEIL_DIV(bg->width, LINE_BYTES) + 1, blocks = TP_CEIL_DIV(bg->height, 4);
    const u32 map = (blocks + MARGIN_ROWS) * row, first_map = STATE_BYTES / LINE_BYTES + 1 + MARGIN_ROWS * row;
    return (adaptive_job){.model = tp_plane_in(&bg->model, 0, (s64)row * LINE_BYTES),
                          .row_lines = row,
                          .map_lines = map,
                          .plane_lines = (4 * blocks + MARGIN_ROWS + 1) * row,
                          .first_map = first_map,
                          .first_plane = first_map + MAPS * map,
                          .frame = tp_plane_of(frame),
                          .mask = tp_plane_of(mask),
                          .width = bg->width,
                          .height = bg->height,
                          .channels = bg->channels,
                          .samples = bg->params.samples,
                          .radius = bg->params.radius,
                          .hold_frames = bg->params.hold_frames,
                          .update_chance = TP_CLAMP(256 * LEARNING_ROWS / bg->params.update_interval, 1, 255),
                          .reach = reach_for(TP_MIN(bg->width, bg->height)),
                          .is_first = !bg->frames,
                          .key = tp_random(bg->params.seed, bg->frames, 0)};
}

static tripod_image plane_as_image(const tripod_background *bg, const adaptive_job *job, int plane) {
    return (tripod_image){bg->ctx->device.info.kind,   TRIPOD_U8,  1,           bg->model.memory,
                          plane_offset(job, plane, 0), job->width, job->height, job->model.stride};
}

#define RUN(name, threads, items, item_bytes)                                                           \
    do {                                                                                                \
        static const tp_gpu_kernel kernel = TP_GPU_KERNEL(adaptive, name##_kernel, adaptive_job, 3);    \
        TP_TRY(tp_on_gpu(ctx) ? tp_launch(ctx, &kernel, threads, &job)                                  \
                              : tp_parallel(ctx, TP_PICK(ctx, tp_##name), &job, items, item_bytes, 0)); \
    } while (0)
#define RUN_STAGE(name, rows) RUN(name, (s64)TP_CEIL_DIV(job.width, 4) * (rows), rows, 8L * job.width)

tripod_status tp_apply_adaptive(tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    tripod_context *ctx = bg->ctx;
    adaptive_job job = describe(bg, frame, mask);
    if (!bg->frames) {
        /* New memory is zeros, which the margins must be. */
        tp_release(ctx, &bg->model);
        TP_TRY(tp_reserve(ctx, &bg->model, TP_ON_DEVICE,
                          plane_offset(&job, CURRENT + (2 + job.samples) * colors_of(&job), 0)));
        job = describe(bg, frame, mask);
    }
    const s64 side = 2L * job.reach;
    if (side)
        RUN(cost_shifts, side * side * (PROBE_POINTS / GPU_POINTS), side, 16L * PROBE_POINTS);
    RUN(plan_frame, TP_BLOCK, 1, 0);
    RUN_STAGE(measure_evidence, job.height);
    RUN_STAGE(sum_blocks, block_rows(&job));
    RUN_STAGE(decide_blocks, block_rows(&job));
    const tripod_image raw = plane_as_image(bg, &job, RAW_MASK), clean = plane_as_image(bg, &job, CLEAN_MASK);
    TP_TRY(tripod_clean_mask(ctx, &raw, NULL, CLOSE_RADIUS, &clean));
    RUN_STAGE(vote_on_ghosts, block_rows(&job));
    RUN_STAGE(learn_blocks, block_rows(&job));
    bg->frames++;
    return TRIPOD_OK;
}

tripod_status tp_draw_adaptive(tripod_background *bg, const tripod_image *picture) {
    tripod_context *ctx = bg->ctx;
    const adaptive_job job = describe(bg, picture, picture);
    RUN_STAGE(draw_scene, job.height);
    return TRIPOD_OK;
}
