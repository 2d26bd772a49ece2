/* What is timed. Outputs go to the same image each time, as they would in a pipeline. */
#include "bench/bench.h"

#define CHECK(call)                                \
    do {                                           \
        const tripod_status check_status = (call); \
        if (check_status != TRIPOD_OK)             \
            return check_status;                   \
    } while (0)

static double pixels(const bench *b) { return (double)b->width * b->height; }

static tripod_status make_output(bench *b, tripod_depth depth, int channels) {
    return tripod_image_create(b->ctx, b->width, b->height, depth, channels, b->images);
}

static tripod_status gray_output(bench *b, double *bytes) {
    *bytes = pixels(b) * (b->inputs->channels + 1);
    return make_output(b, TRIPOD_U8, 1);
}

static tripod_status run_copy(bench *b, int frame) { return tripod_copy(b->ctx, &b->inputs[frame], b->images); }

static tripod_status run_gray(bench *b, int frame) {
    return tripod_gray(b->ctx, &b->inputs[frame], TRIPOD_BGR, b->images);
}

static tripod_status prepare_from_yuv(bench *b, double *bytes) {
    *bytes = pixels(b) * 4.5;
    return make_output(b, TRIPOD_U8, 3);
}
static tripod_status run_from_yuv(bench *b, int frame) {
    return tripod_from_yuv(b->ctx, &b->video[frame].frame, TRIPOD_BGR, b->images);
}

/* To a third of each side, as `watch` does at 1080p. */
static tripod_status prepare_resize(bench *b, double *bytes) {
    *bytes = pixels(b) * 10 / 9;
    return tripod_image_create(b->ctx, (b->width + 2) / 3, (b->height + 2) / 3, TRIPOD_U8, 1, b->images);
}
static tripod_status run_resize(bench *b, int frame) {
    return tripod_resize(b->ctx, &b->inputs[frame], TRIPOD_AREA, b->images);
}

static tripod_status make_model(bench *b, int camera) {
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    params.seed = b->seed + camera;
    return tripod_background_create(b->ctx, &params, &b->models[camera]);
}

/* The frame and two planes in, two planes and the mask out. Foreground reads more. */
static tripod_status prepare_vibe(bench *b, double *bytes) {
    *bytes = pixels(b) * (5 * b->inputs->channels + 1);
    CHECK(make_model(b, 0));
    return make_output(b, TRIPOD_U8, 1);
}
static tripod_status run_vibe(bench *b, int frame) {
    return tripod_background_apply(b->models[0], &b->inputs[frame], b->images);
}

/* Each camera sees a ninth of the picture. */
static tripod_status prepare_vibe_batch(bench *b, double *bytes) {
    *bytes = BENCH_CAMERAS * pixels(b) / 9 * 16;
    for (int i = 0; i < BENCH_CAMERAS; i++) {
        CHECK(make_model(b, i));
        CHECK(tripod_image_create(b->ctx, b->width / 3, b->height / 3, TRIPOD_U8, 1, &b->images[i]));
    }
    return TRIPOD_OK;
}
static tripod_status run_vibe_batch(bench *b, int frame) {
    const int64_t width = b->images->width, height = b->images->height;
    tripod_image views[BENCH_CAMERAS];
    for (int i = 0; i < BENCH_CAMERAS; i++)
        views[i] =
            tripod_image_crop(&b->inputs[(frame + i / 9) % b->count], i % 3 * width, i / 3 % 3 * height, width, height);
    return tripod_background_apply_batch(b->models, views, b->images, BENCH_CAMERAS);
}

static tripod_status run_clean_mask(bench *b, int frame) {
    return tripod_clean_mask(b->ctx, &b->inputs[frame], NULL, 2, b->images);
}

static tripod_status prepare_blobs(bench *b, double *bytes) {
    *bytes = pixels(b);
    return TRIPOD_OK;
}
static tripod_status run_blobs(bench *b, int frame) {
    const tripod_blob *blobs;
    size_t count;
    return tripod_find_blobs(b->ctx, &b->inputs[frame], 1, &blobs, &count);
}

static tripod_status prepare_watch(bench *b, double *bytes) {
    *bytes = pixels(b) * 1.5;
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    params.seed = b->seed;
    return tripod_watcher_create(b->ctx, &params, &b->watcher);
}
static tripod_status run_watcher(bench *b, int frame) {
    const tripod_watch_result *result;
    return tripod_watcher_push(b->watcher, &b->video[frame].frame, frame * 0.1, &result);
}

const bench_case bench_cases[] = {
    {"copy", GRAY_FRAMES, gray_output, run_copy},
    {"gray", BGR_FRAMES, gray_output, run_gray},
    {"from_yuv", NO_INPUTS, prepare_from_yuv, run_from_yuv},
    {"resize", GRAY_FRAMES, prepare_resize, run_resize},
    {"vibe_gray", GRAY_FRAMES, prepare_vibe, run_vibe},
    {"vibe_color", BGR_FRAMES, prepare_vibe, run_vibe},
    {"vibe_32_cameras", BGR_FRAMES, prepare_vibe_batch, run_vibe_batch},
    {"clean_mask", RAW_MASKS, gray_output, run_clean_mask},
    {"blobs", CLEAN_MASKS, prepare_blobs, run_blobs},
    {"watch", NO_INPUTS, prepare_watch, run_watcher},
    {0},
};
