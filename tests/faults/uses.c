#include "uses.h"

#include "core/portable.h"
#include "core/status.h"

#include <string.h>

enum { WIDTH = 64, HEIGHT = 72, COLOR = 0, GRAY, MASK, FIRST_FREE };

/* Two bright blocks pass each other, from frame 2 on. */
static tripod_image host_frame(int number) {
    static u8 pixels[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const bool moves =
                number > 1 && y / 30 == 1 && ((u32)(x - 4 * number) < 10 || (u32)(x + 4 * number - 54) < 10);
            memset(pixels[y][x], 60 + (x * x / 3 + y * y / 5) % 40 + 150 * moves, 3);
        }
    return tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 3);
}

static tripod_status make(handles *with, int index, int width, int height, tripod_depth depth, int channels) {
    return tripod_image_create(with->ctx, width, height, depth, channels, &with->images[index]);
}

static tripod_status load_frame(handles *with, int number) {
    for (int i = COLOR; i < FIRST_FREE && !with->images[MASK].memory; i++)
        TP_TRY(make(with, i, WIDTH, HEIGHT, TRIPOD_U8, i == COLOR ? 3 : 1));
    const tripod_image frame = host_frame(number);
    TP_TRY(tripod_copy(with->ctx, &frame, &with->images[COLOR]));
    TP_TRY(tripod_gray(with->ctx, &with->images[COLOR], TRIPOD_BGR, &with->images[GRAY]));
    return tripod_wait(with->ctx);
}

static tripod_status use_pixels(handles *with) {
    tripod_context *ctx = with->ctx;
    const tripod_image *gray = &with->images[GRAY], *own = &with->images[FIRST_FREE];
    double seconds;
    TP_TRY(load_frame(with, 0));
    TP_TRY(make(with, FIRST_FREE, HEIGHT, WIDTH, TRIPOD_U8, 1));
    TP_TRY(make(with, FIRST_FREE + 1, WIDTH + 1, HEIGHT + 1, TRIPOD_U32, 1));
    TP_TRY(make(with, FIRST_FREE + 2, WIDTH, HEIGHT, TRIPOD_U8, 3));
    TP_TRY(tripod_stopwatch_start(ctx));
    TP_TRY(tripod_transpose(ctx, gray, own));
    TP_TRY(tripod_resize(ctx, gray, TRIPOD_BILINEAR, own));
    TP_TRY(tripod_multiply(ctx, own, own, 0.01, own));
    TP_TRY(tripod_fill(ctx, (double[]){1}, own));
    TP_TRY(tripod_integral(ctx, gray, 1, own + 1));
    TP_TRY(tripod_luv(ctx, with->images, TRIPOD_BGR, own + 2));
    TP_TRY(tripod_from_yuv(ctx, &(tripod_frame){TRIPOD_YUV_601, {*gray, *gray, *gray}}, TRIPOD_BGR, own + 2));
    const tripod_image one = tripod_image_crop(own + 1, 0, 0, 1, 1);
    TP_TRY(tripod_reduce(ctx, gray, TRIPOD_SUM, &one));
    return tripod_stopwatch_stop(ctx, &seconds);
}

static void keep_first(void *a, const void *b, void *user) {}

static tripod_status use_operator(handles *with) {
    const tripod_operator_params params = {sizeof params, TRIPOD_U8, keep_first, NULL, "a"};
    TP_TRY(load_frame(with, 0));
    TP_TRY(tripod_operator_create(with->ctx, &params, &with->join));
    const tripod_image one = tripod_image_crop(&with->images[MASK], 0, 0, 1, 1);
    const tripod_tensor src = tripod_image_as_tensor(&with->images[GRAY]), dst = tripod_image_as_tensor(&one);
    return tripod_operator_reduce(with->join, &src, &dst);
}

static tripod_status use_vibe(handles *with) {
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    params.model = TRIPOD_VIBE;
    TP_TRY(tripod_background_create(with->ctx, &params, &with->background));
    for (int number = 1; number < 3; number++) {
        TP_TRY(load_frame(with, number));
        TP_TRY(tripod_background_apply(with->background, with->images, &with->images[MASK]));
    }
    return tripod_background_picture(with->background, with->images);
}

static tripod_status use_flatfield(handles *with) {
    const tripod_image *gray = &with->images[GRAY];
    const tripod_flatfield_state *state;
    const void *bytes;
    size_t size;
    TP_TRY(load_frame(with, 0));
    TP_TRY(make(with, FIRST_FREE, WIDTH, HEIGHT, TRIPOD_U8, 3));
    TP_TRY(tripod_flatfield_create(with->ctx, NULL, with->fields));
    TP_TRY(tripod_fill(with->ctx, (double[]){1}, &with->images[MASK]));
    TP_TRY(tripod_flatfield_add_dark(*with->fields, &with->images[MASK]));
    for (int i = 0; i < 8; i++)
        TP_TRY(tripod_flatfield_add_scene(*with->fields, gray));
    TP_TRY(tripod_flatfield_estimate(*with->fields));
    TP_TRY(tripod_flatfield_add_flat(*with->fields, gray));
    TP_TRY(tripod_flatfield_describe(*with->fields, &state));
    TP_TRY(tripod_flatfield_save(*with->fields, &bytes, &size));
    TP_TRY(tripod_flatfield_load(with->ctx, bytes, size, with->fields + 1));
    return tripod_flatfield_apply(with->fields[1], with->images, &with->images[FIRST_FREE]);
}

static tripod_status use_flow(handles *with) {
    const tripod_image *gray = &with->images[GRAY], *own = &with->images[FIRST_FREE];
    const tripod_point *corners;
    size_t count;
    TP_TRY(load_frame(with, 0));
    TP_TRY(tripod_find_corners(with->ctx, gray, NULL, NULL, &corners, &count));
    TP_TRY(make(with, FIRST_FREE, WIDTH, HEIGHT, TRIPOD_F32, 2));
    TP_TRY(make(with, FIRST_FREE + 1, WIDTH, HEIGHT, TRIPOD_F32, 1));
    const tripod_flow_params params = {sizeof params, .method = TRIPOD_FLOW_DIS_FAST, .window = 3, .iterations = 1};
    TP_TRY(tripod_flow_create(with->ctx, &params, &with->flow));
    return tripod_flow_compute(with->flow, with->images, with->images, NULL, own, own + 1);
}

static tripod_status use_stored_models(handles *with) {
    extern const char opencv_model[];
    __asm__(".pushsection .rodata\nopencv_model: .incbin \"" FORMATS "/bright-block.xml\"\n.byte 0\n.popsection");
    const tripod_detection *found;
    size_t count;
    TP_TRY(load_frame(with, 3));
    TP_TRY(tripod_detector_create(with->ctx, opencv_model, strlen(opencv_model), &with->detector));
    TP_TRY(tripod_detect(with->detector, with->images, TRIPOD_BGR, NULL));
    return tripod_detector_results(with->detector, &found, &count);
}

static tripod_status use_trainer(handles *with) {
    const tripod_trainer_params params = {sizeof params, .trees = 2, .rounds = 1};
    TP_TRY(tripod_trainer_create(with->ctx, &params, &with->trainer));
    const tripod_image frame = host_frame(2), positive = tripod_image_crop(&frame, 1, 24, 24, 44);
    for (int i = 0; i < 10; i++)
        TP_TRY(tripod_trainer_add_positive(with->trainer, &positive));
    const tripod_image negative = host_frame(0);
    for (const tripod_training *state = NULL; !state || !state->model;) {
        TP_TRY(tripod_trainer_add_negative(with->trainer, &negative));
        TP_TRY(tripod_trainer_learn(with->trainer, &state));
    }
    return TRIPOD_OK;
}

static tripod_status watch(handles *with, tripod_track_source source, int frames) {
    const tripod_polygon zone = {(double[]){0, 0, 30, 0, 30, 70, 0, 70}, 4}, corner = {(double[]){0, 0, 9, 0, 0, 9}, 3};
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    params.lines = &(tripod_line){20, 0, 20, HEIGHT};
    params.zones = &zone;
    params.ignore = &corner;
    params.line_count = params.zone_count = params.ignore_count = 1;
    params.source = source;
    TP_TRY(tripod_watcher_create(with->ctx, &params, &with->watcher));
    const tripod_watch_result *result;
    for (int number = 0; number < frames; number++) {
        const tripod_detection boxes[] = {{4.F * (float)number, 30, 10, 30, 1},
                                          {54 - 4.F * (float)number, 30, 10, 32, 1}};
        TP_TRY(source == TRIPOD_TRACK_GIVEN ? tripod_watcher_give(with->watcher, boxes, 2) : TRIPOD_OK);
        TP_TRY(tripod_watcher_push(with->watcher, &(tripod_frame){TRIPOD_BGR, {host_frame(number)}}, 0.1 * number,
                                   &result));
    }
    tripod_image heat, scene;
    TP_TRY(tripod_watcher_heat(with->watcher, &heat, &scene));
    return tripod_watcher_flush(with->watcher, &result);
}

static tripod_status watch_motion(handles *with) { return watch(with, TRIPOD_TRACK_MOTION, 10); }
static tripod_status watch_people(handles *with) { return watch(with, TRIPOD_TRACK_DETECTOR, 1); }
static tripod_status watch_given(handles *with) { return watch(with, TRIPOD_TRACK_GIVEN, 10); }

static tripod_status use_counter(handles *with) {
    tripod_counter_params params;
    tripod_counter_defaults(&params, sizeof params);
    params.lines = &(tripod_line){20, 0, 20, HEIGHT};
    params.zones = &(tripod_polygon){(double[]){0, 0, 30, 0, 30, 70, 0, 70}, 4};
    params.line_count = params.zone_count = 1;
    TP_TRY(tripod_counter_create(with->ctx, &params, &with->counter));
    const tripod_count_result *result;
    for (int frame = 1; frame < 8; frame++) {
        const tripod_sighting seen = {frame, 1, frame, .box = {5.F * (float)frame, 20, 4, 20, 1}};
        TP_TRY(tripod_counter_push(with->counter, &(tripod_tracked_frame){frame, frame, &seen, .sighting_count = 1},
                                   &result));
    }
    return tripod_counter_flush(with->counter, &result);
}

const use uses[] = {
    {"pixels", use_pixels},       {"operator", use_operator}, {"counter", use_counter},      {"vibe", use_vibe},
    {"flatfield", use_flatfield}, {"flow", use_flow},         {"models", use_stored_models}, {"trainer", use_trainer},
    {"motion", watch_motion},     {"people", watch_people},   {"given", watch_given},        {0}};

void release_handles(handles *with) {
    for (size_t i = 0; i < TP_COUNT(with->images); i++)
        tripod_image_destroy(with->ctx, &with->images[i]);
    tripod_background_destroy(with->background);
    tripod_flatfield_destroy(with->fields[0]);
    tripod_flatfield_destroy(with->fields[1]);
    tripod_flow_destroy(with->flow);
    tripod_operator_destroy(with->join);
    tripod_detector_destroy(with->detector);
    tripod_trainer_destroy(with->trainer);
    tripod_watcher_destroy(with->watcher);
    tripod_counter_destroy(with->counter);
}
