/* The benchmark's cases, and the frames that they run on. */
#ifndef BENCH_H
#define BENCH_H

#include "media/upload.h"

enum { BENCH_CAMERAS = 32, CAMERA_FRAMES = 25 /* For each of them, in one call of the pipeline's case. */ };

#define CHECK(call)                                \
    do {                                           \
        const tripod_status check_status = (call); \
        if (check_status != TRIPOD_OK)             \
            return check_status;                   \
    } while (0)

typedef struct bench {
    tripod_context *ctx;
    uint64_t seed;
    int width, height;
    int count;     /* Of the frames. */
    upload *video; /* YUV 4:2:0, on the device. */

    /* One case's. */
    tripod_image *inputs; /* One for each frame. */
    tripod_image images[BENCH_CAMERAS];
    tripod_background *models[BENCH_CAMERAS];
    tripod_watcher *watcher;
    tripod_flatfield *flatfield;
    tripod_pyramid *pyramids[2];
    tripod_flow *flow;
    tripod_detector *detector;
    struct bench_camera *cameras;
    int variant;
} bench;

/* What a case finds in `inputs`. Each is made from the one before it, but floats from gray. */
typedef enum bench_input { NO_INPUTS, BGR_FRAMES, GRAY_FRAMES, RAW_MASKS, CLEAN_MASKS, FLOAT_FRAMES } bench_input;

typedef struct bench_case {
    const char *name;
    bench_input input;
    /* Makes the outputs and the state for one round, and says how many bytes a call must move at least. */
    tripod_status (*prepare)(bench *b, double *bytes);
    tripod_status (*run)(bench *b, int frame);
    int variant; /* For cases that share their functions. */
} bench_case;

/* flow_cases.c */
tripod_status prepare_corners(bench *b, double *bytes), run_corners(bench *b, int frame);
tripod_status prepare_points(bench *b, double *bytes), run_points(bench *b, int frame);
tripod_status prepare_dense(bench *b, double *bytes), run_dense(bench *b, int frame);

/* detect_cases.c */
tripod_status prepare_channels(bench *b, double *bytes), run_channels(bench *b, int frame);
tripod_status prepare_people(bench *b, double *bytes), run_people(bench *b, int frame);

/* watch_cases.c */
tripod_status prepare_watch(bench *b, double *bytes), run_watcher(bench *b, int frame);
tripod_status prepare_cameras(bench *b, double *bytes), run_cameras(bench *b, int frame);
void free_cameras(bench *b);

/* Ends with a zeroed entry. */
extern const bench_case bench_cases[];

/* `video` may be NULL, for a generated scene. Fewer frames than b->count may be loaded. */
outcome load_frames(bench *b, const char *video);
void free_frames(bench *b);

outcome make_inputs(bench *b, bench_input kind);
void free_inputs(bench *b);

/* Frees what `prepare` made. */
void free_round(bench *b);

#endif
