/* The whole pipeline, for one camera and for many. Many on CUDA have threads and streams of their own, as in `watch`.
 * Elsewhere contexts cannot share the frames' memory, so the cameras take turns. */
#include "bench/bench.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

static tripod_status create_watcher(const bench *b, tripod_context *ctx, tripod_watcher **watcher) {
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    params.seed = b->seed;
    params.source = b->variant;
    return tripod_watcher_create(ctx, &params, watcher);
}

tripod_status prepare_watch(bench *b, double *bytes) {
    *bytes = 1.5 * b->width * b->height;
    return create_watcher(b, b->ctx, &b->watcher);
}

tripod_status run_watcher(bench *b, int frame) {
    const tripod_watch_result *result;
    return tripod_watcher_push(b->watcher, &b->video[frame].frame, frame * 0.1, &result);
}

typedef struct bench_camera {
    const bench *b;
    tripod_context *own_ctx;
    tripod_watcher *watcher;
    int first, end; /* Its frames in this call. */
    tripod_status status;
} bench_camera;

tripod_status prepare_cameras(bench *b, double *bytes) {
    *bytes = 1.5 * b->width * b->height * BENCH_CAMERAS * CAMERA_FRAMES;
    const tripod_device_info *device = tripod_context_device(b->ctx);
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    params.device = device->name;
    if (!(b->cameras = calloc(BENCH_CAMERAS, sizeof *b->cameras)))
        return TRIPOD_OUT_OF_MEMORY;
    for (bench_camera *one = b->cameras; one < b->cameras + BENCH_CAMERAS; one++) {
        one->b = b;
        CHECK(device->kind == TRIPOD_CUDA ? tripod_context_create(&params, &one->own_ctx, NULL) : TRIPOD_OK);
        CHECK(create_watcher(b, one->own_ctx ? one->own_ctx : b->ctx, &one->watcher));
    }
    return TRIPOD_OK;
}

/* The video plays forwards and backwards in turn, from another place for each camera. */
static void *push_frames(void *arg) {
    bench_camera *one = arg;
    const bench *b = one->b;
    const tripod_watch_result *result;
    for (int i = one->first; i < one->end && one->status == TRIPOD_OK; i++) {
        const int place = (i + 3 * (int)(one - b->cameras)) % (2 * b->count);
        one->status =
            tripod_watcher_push(one->watcher, &b->video[MIN(place, 2 * b->count - 1 - place)].frame, i * 0.1, &result);
    }
    return NULL;
}

tripod_status run_cameras(bench *b, int frame) {
    pthread_t threads[BENCH_CAMERAS];
    bool has_thread[BENCH_CAMERAS];
    for (int i = 0; i < BENCH_CAMERAS; i++) {
        bench_camera *one = &b->cameras[i];
        one->first = frame * CAMERA_FRAMES;
        one->end = one->first + CAMERA_FRAMES;
        has_thread[i] = one->own_ctx && pthread_create(&threads[i], NULL, push_frames, one) == 0;
        if (!has_thread[i])
            push_frames(one);
    }
    tripod_status status = TRIPOD_OK;
    for (int i = 0; i < BENCH_CAMERAS; i++) {
        if (has_thread[i])
            pthread_join(threads[i], NULL);
        status = status == TRIPOD_OK ? b->cameras[i].status : status;
    }
    return status;
}

void free_cameras(bench *b) {
    for (int i = 0; b->cameras && i < BENCH_CAMERAS; i++) {
        tripod_watcher_destroy(b->cameras[i].watcher);
        tripod_context_destroy(b->cameras[i].own_ctx);
    }
    free(b->cameras);
    b->cameras = NULL;
}
