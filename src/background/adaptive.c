#include "background/adaptive.h"

#include "background/background.h"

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
                          .radius = bg->params.radius,
                          .hold_frames = bg->params.hold_frames,
                          .learning_period = TP_CEIL_DIV(bg->params.update_interval, 4),
                          .has_flags = bg->has_flags,
                          .parity = (int)(bg->frames % 2),
                          .reach = reach_for(TP_MIN(bg->width, bg->height)),
                          .is_first = !bg->frames,
                          .key = tp_random(bg->params.seed, bg->frames, 0)};
}

static tripod_image plane_as_image(const tripod_background *bg, const adaptive_job *job, int plane) {
    return (tripod_image){bg->ctx->device.info.kind,   TRIPOD_U8,  1,           bg->model.memory,
                          plane_offset(job, plane, 0), job->width, job->height, job->model.stride};
}

#define RUN(name, threads, items, item_bytes)                                                                   \
    do {                                                                                                        \
        static const tp_gpu_kernel kernel = TP_GPU_KERNEL(adaptive, name##_kernel, adaptive_job, 3);            \
        TP_TRY(tp_on_gpu(ctx)                                                                                   \
                   ? tp_launch(ctx, &kernel, threads, &job)                                                     \
                   : tp_parallel(ctx, TP_PICK(ctx, tp_##name), &job, items, item_bytes, 3 * job.model.stride)); \
    } while (0)
#define RUN_STAGE(name, rows) RUN(name, (s64)TP_CEIL_DIV(job.width, 4) * (rows), rows, 32L * job.width)

tripod_status tp_apply_adaptive(tripod_background *bg, const tripod_image *frame, const tripod_image *mask) {
    tripod_context *ctx = bg->ctx;
    adaptive_job job = describe(bg, frame, mask);
    if (!bg->frames) {
        /* New memory is zeros, which the margins must be. */
        tp_release(ctx, &bg->model);
        TP_TRY(tp_reserve(ctx, &bg->model, TP_ON_DEVICE,
                          plane_offset(&job, FIRST_PICTURE + PICTURES * colors_of(&job), 0)));
        job = describe(bg, frame, mask);
    }
    const s64 side = 2L * job.reach;
    if (side)
        RUN(cost_shifts, side * side * (PROBE_POINTS / GPU_POINTS), side, 16L * PROBE_POINTS);
    RUN(plan_frame, TP_BLOCK, 1, 0);
    RUN_STAGE(align_blocks, block_rows(&job));
    RUN_STAGE(pool_strips, strip_rows(&job));
    RUN_STAGE(measure_blocks, block_rows(&job));
    RUN_STAGE(decide_blocks, block_rows(&job));
    const tripod_image raw = plane_as_image(bg, &job, RAW_MASK), clean = plane_as_image(bg, &job, CLEAN_MASK);
    TP_TRY(tripod_clean_mask(ctx, &raw, NULL, CLOSE_RADIUS, &clean));
    RUN_STAGE(vote_on_outlines, block_rows(&job));
    RUN_STAGE(learn_blocks, block_rows(&job));
    bg->frames++;
    return TRIPOD_OK;
}

static void draw_on_cpu(const void *job, s64 begin, s64 end, void *scratch) {
    const adaptive_view v = view_on_host(job);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < v.job->width; x++)
            draw_pixel(&v, x, y);
}

tripod_status tp_draw_adaptive(tripod_background *bg, const tripod_image *picture) {
    static const tp_gpu_kernel kernel = TP_GPU_KERNEL(adaptive, draw_scene_kernel, adaptive_job, 3);
    const adaptive_job job = describe(bg, picture, picture);
    return tp_on_gpu(bg->ctx) ? tp_launch(bg->ctx, &kernel, (s64)job.width * job.height, &job)
                              : tp_parallel(bg->ctx, draw_on_cpu, &job, job.height, 8L * job.width, 0);
}

tripod_status tp_last_frame_kind(const tripod_background *bg, tp_frame_kind *kind) {
    s32 action;
    TP_TRY(tp_download(bg->ctx, tp_plane_in(&bg->model, offsetof(adaptive_state, light.action), 0), &action,
                       sizeof action));
    TP_TRY(tripod_wait(bg->ctx));
    *kind = action == KEEP ? TP_USUAL_FRAME : action == REBASE ? TP_WITHOUT_CHANGES : TP_UNLIKE_SCENE;
    return TRIPOD_OK;
}
