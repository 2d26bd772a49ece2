/* What is timed. Outputs go to the same image each time, as they would in a pipeline. */
#include "bench/bench.h"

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

static double input_bytes(const bench *b) {
    return pixels(b) * b->inputs->channels * (double)tripod_depth_size(b->inputs->depth);
}

/* Of the input's size and channels, with the variant as its depth. */
static tripod_status like_input(bench *b, double *bytes) {
    *bytes = input_bytes(b) + pixels(b) * b->inputs->channels * (double)tripod_depth_size(b->variant);
    return make_output(b, b->variant, b->inputs->channels);
}
static tripod_status run_luv(bench *b, int frame) {
    return tripod_luv(b->ctx, &b->inputs[frame], TRIPOD_BGR, b->images);
}
static tripod_status run_convert(bench *b, int frame) {
    return tripod_convert(b->ctx, &b->inputs[frame], 1.5, 3, b->images);
}
static tripod_status run_multiply(bench *b, int frame) {
    return tripod_multiply(b->ctx, &b->inputs[frame], &b->inputs[frame ? frame - 1 : 0], 1.0 / 255, b->images);
}
static tripod_status prepare_fill(bench *b, double *bytes) {
    *bytes = 3 * pixels(b);
    return make_output(b, TRIPOD_U8, 3);
}
static tripod_status run_fill(bench *b, int frame) { return tripod_fill(b->ctx, (double[]){1, 2, frame}, b->images); }

static tripod_status prepare_transpose(bench *b, double *bytes) {
    *bytes = 2 * input_bytes(b);
    return tripod_image_create(b->ctx, b->height, b->width, b->inputs->depth, b->inputs->channels, b->images);
}
static tripod_status run_transpose(bench *b, int frame) {
    return tripod_transpose(b->ctx, &b->inputs[frame], b->images);
}

static tripod_status prepare_pyr_down(bench *b, double *bytes) {
    *bytes = 1.25 * input_bytes(b);
    return tripod_image_create(b->ctx, (b->width + 1) / 2, (b->height + 1) / 2, b->inputs->depth, b->inputs->channels,
                               b->images);
}
static tripod_status run_pyr_down(bench *b, int frame) { return tripod_pyr_down(b->ctx, &b->inputs[frame], b->images); }

static tripod_status prepare_integral(bench *b, double *bytes) {
    *bytes = 5 * pixels(b);
    return tripod_image_create(b->ctx, b->width + 1, b->height + 1, TRIPOD_U32, 1, b->images);
}
static tripod_status run_integral(bench *b, int frame) {
    return tripod_integral(b->ctx, &b->inputs[frame], 1, b->images);
}

enum { BY_ROW = 1, BY_COLUMN = 2, MAXIMUM = 4 };

static tripod_status prepare_reduce(bench *b, double *bytes) {
    *bytes = input_bytes(b);
    const tripod_depth depth = b->variant & MAXIMUM || b->inputs->depth == TRIPOD_F32 ? b->inputs->depth : TRIPOD_S32;
    return tripod_image_create(b->ctx, b->variant & BY_COLUMN ? b->width : 1, b->variant & BY_ROW ? b->height : 1,
                               depth, 1, b->images);
}
static tripod_status run_reduce(bench *b, int frame) {
    return tripod_reduce(b->ctx, &b->inputs[frame], b->variant & MAXIMUM ? TRIPOD_MAX : TRIPOD_SUM, b->images);
}

/* The flat is the first frame, made paler so that no pixel counts as dead. The variant says if there is a dark. */
static tripod_status prepare_flatfield(bench *b, double *bytes) {
    *bytes = pixels(b) * (b->variant ? 6 : 4);
    CHECK(make_output(b, TRIPOD_U8, 1));
    CHECK(tripod_flatfield_create(b->ctx, NULL, &b->flatfield));
    CHECK(tripod_convert(b->ctx, b->inputs, 0.25, 150, b->images));
    CHECK(tripod_flatfield_add_flat(b->flatfield, b->images));
    CHECK(tripod_convert(b->ctx, b->inputs, 0.03, 0, b->images));
    return b->variant ? tripod_flatfield_add_dark(b->flatfield, b->images) : TRIPOD_OK;
}
static tripod_status run_flatfield_apply(bench *b, int frame) {
    return tripod_flatfield_apply(b->flatfield, &b->inputs[frame], b->images);
}
static tripod_status run_flatfield_learn(bench *b, int frame) {
    CHECK(tripod_flatfield_add_flat(b->flatfield, &b->inputs[frame]));
    return run_flatfield_apply(b, frame);
}

static tripod_status make_model(bench *b, int camera) {
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    params.seed = b->seed + camera;
    params.model = b->variant;
    return tripod_background_create(b->ctx, &params, &b->models[camera]);
}

/* The frame and two planes in, two planes and the mask out. Foreground reads more. */
static tripod_status prepare_model(bench *b, double *bytes) {
    *bytes = pixels(b) * (5 * b->inputs->channels + 1);
    CHECK(make_model(b, 0));
    return make_output(b, TRIPOD_U8, 1);
}
static tripod_status run_model(bench *b, int frame) {
    return tripod_background_apply(b->models[0], &b->inputs[frame], b->images);
}

/* Each camera sees a ninth of the picture. */
static tripod_status prepare_model_batch(bench *b, double *bytes) {
    *bytes = BENCH_CAMERAS * pixels(b) / 9 * 16;
    for (int i = 0; i < BENCH_CAMERAS; i++) {
        CHECK(make_model(b, i));
        CHECK(tripod_image_create(b->ctx, b->width / 3, b->height / 3, TRIPOD_U8, 1, &b->images[i]));
    }
    return TRIPOD_OK;
}
static tripod_status run_model_batch(bench *b, int frame) {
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

const bench_case bench_cases[] = {
    {"copy", GRAY_FRAMES, gray_output, run_copy, 0},
    {"gray", BGR_FRAMES, gray_output, run_gray, 0},
    {"from_yuv", NO_INPUTS, prepare_from_yuv, run_from_yuv, 0},
    {"resize", GRAY_FRAMES, prepare_resize, run_resize, 0},
    {"luv", BGR_FRAMES, like_input, run_luv, TRIPOD_U8},
    {"convert_u8_u8", GRAY_FRAMES, like_input, run_convert, TRIPOD_U8},
    {"convert_u8_f32", GRAY_FRAMES, like_input, run_convert, TRIPOD_F32},
    {"convert_f32_u8", FLOAT_FRAMES, like_input, run_convert, TRIPOD_U8},
    {"multiply", GRAY_FRAMES, like_input, run_multiply, TRIPOD_U8},
    {"fill", NO_INPUTS, prepare_fill, run_fill, 0},
    {"transpose", GRAY_FRAMES, prepare_transpose, run_transpose, 0},
    {"pyr_down", GRAY_FRAMES, prepare_pyr_down, run_pyr_down, 0},
    {"pyr_down_color", BGR_FRAMES, prepare_pyr_down, run_pyr_down, 0},
    {"pyr_down_f32", FLOAT_FRAMES, prepare_pyr_down, run_pyr_down, 0},
    {"integral", GRAY_FRAMES, prepare_integral, run_integral, 0},
    {"sum_u8_whole", GRAY_FRAMES, prepare_reduce, run_reduce, 0},
    {"sum_u8_rows", GRAY_FRAMES, prepare_reduce, run_reduce, BY_ROW},
    {"sum_u8_columns", GRAY_FRAMES, prepare_reduce, run_reduce, BY_COLUMN},
    {"sum_f32_whole", FLOAT_FRAMES, prepare_reduce, run_reduce, 0},
    {"sum_f32_rows", FLOAT_FRAMES, prepare_reduce, run_reduce, BY_ROW},
    {"sum_f32_columns", FLOAT_FRAMES, prepare_reduce, run_reduce, BY_COLUMN},
    {"max_u8_rows", GRAY_FRAMES, prepare_reduce, run_reduce, BY_ROW | MAXIMUM},
    {"max_u8_columns", GRAY_FRAMES, prepare_reduce, run_reduce, BY_COLUMN | MAXIMUM},
    {"max_f32_rows", FLOAT_FRAMES, prepare_reduce, run_reduce, BY_ROW | MAXIMUM},
    {"max_f32_columns", FLOAT_FRAMES, prepare_reduce, run_reduce, BY_COLUMN | MAXIMUM},
    {"flatfield", GRAY_FRAMES, prepare_flatfield, run_flatfield_apply, true},
    {"flatfield_no_dark", GRAY_FRAMES, prepare_flatfield, run_flatfield_apply, false},
    {"flatfield_learning", GRAY_FRAMES, prepare_flatfield, run_flatfield_learn, true},
    {"vibe_gray", GRAY_FRAMES, prepare_model, run_model, TRIPOD_VIBE},
    {"vibe_color", BGR_FRAMES, prepare_model, run_model, TRIPOD_VIBE},
    {"vibe_32_cameras", BGR_FRAMES, prepare_model_batch, run_model_batch, TRIPOD_VIBE},
    {"adaptive_gray", GRAY_FRAMES, prepare_model, run_model, TRIPOD_ADAPTIVE},
    {"adaptive", BGR_FRAMES, prepare_model, run_model, TRIPOD_ADAPTIVE},
    {"clean_mask", RAW_MASKS, gray_output, run_clean_mask, 0},
    {"blobs", CLEAN_MASKS, prepare_blobs, run_blobs, 0},
    {"corners", GRAY_FRAMES, prepare_corners, run_corners, 0},
    {"points_1000", GRAY_FRAMES, prepare_points, run_points, 1000},
    {"points_10000", GRAY_FRAMES, prepare_points, run_points, 10000},
    {"flow_dis", GRAY_FRAMES, prepare_dense, run_dense, TRIPOD_FLOW_DIS},
    {"flow_dis_fast", GRAY_FRAMES, prepare_dense, run_dense, TRIPOD_FLOW_DIS_FAST},
    {"flow_dis_accurate", GRAY_FRAMES, prepare_dense, run_dense, TRIPOD_FLOW_DIS_ACCURATE},
    {"flow_lk", GRAY_FRAMES, prepare_dense, run_dense, TRIPOD_FLOW_LK},
    {"channels", BGR_FRAMES, prepare_channels, run_channels, TRIPOD_CHANNELS_TRIPOD},
    {"channels_opencv", BGR_FRAMES, prepare_channels, run_channels, TRIPOD_CHANNELS_OPENCV},
    {"people", BGR_FRAMES, prepare_people, run_people, 100},
    {"people_in_half", BGR_FRAMES, prepare_people, run_people, 50},
    {"people_in_a_tenth", BGR_FRAMES, prepare_people, run_people, 10},
    {"watch", NO_INPUTS, prepare_watch, run_watcher, TRIPOD_TRACK_MOTION},
    {"watch_people", NO_INPUTS, prepare_watch, run_watcher, TRIPOD_TRACK_DETECTOR},
    {"watch_32x25_frames", NO_INPUTS, prepare_cameras, run_cameras, TRIPOD_TRACK_MOTION},
    {0},
};
