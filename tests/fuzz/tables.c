/* Detections and points. A box that the reader accepts must be one that the watcher takes. */
#include "detectors/detections_file.h"
#include "flow/flow.h"
#include "input.h"

static void track(detections *all) {
    uint8_t pixels[8][8] = {0};
    const tripod_frame frame = {TRIPOD_BGR, {tripod_image_wrap(pixels, 8, 8, TRIPOD_U8, 1)}};
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    params.source = TRIPOD_TRACK_GIVEN;
    params.look_ahead = 0.3;
    params.lines = &(tripod_line){4, 0, 4, 8};
    params.line_count = 1;
    tripod_context *ctx;
    tripod_watcher *watcher;
    if (tripod_context_create(NULL, &ctx, NULL) || tripod_watcher_create(ctx, &params, &watcher))
        abort();
    for (int number = 1; number < 9; number++) {
        const tripod_watch_result *result;
        const tripod_found found = detections_in(all, number);
        if (tripod_watcher_give_classes(watcher, &found) || tripod_watcher_push(watcher, &frame, 0.1 * number, &result))
            abort();
    }
    tripod_watcher_destroy(watcher);
    tripod_context_destroy(ctx);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = as_file(bytes, size);
    detections boxes = {0};
    if (free_outcome(read_detections(name, &(object_settings){0}, (warning_handler){0}, &boxes), NULL) == TRIPOD_DONE)
        track(&boxes);
    free_detections(&boxes);
    point_list points = {0};
    free_outcome(read_points(name, (warning_handler){0}, &points), NULL);
    free(points.items);
    return 0;
}
