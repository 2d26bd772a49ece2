/* A model that is accepted must be safe to search with, and one that is not must say why. */
#ifndef TRY_MODEL_H
#define TRY_MODEL_H

#include "input.h"

#include <math.h>
#include <tripod/detect.h>

static void search_with(tripod_detector *detector) {
    enum { WIDTH = 37, HEIGHT = 67 };
    uint8_t pixels[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 7);
    const tripod_image picture = tripod_image_wrap(pixels, WIDTH, HEIGHT, TRIPOD_U8, 1);
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.min_score = -INFINITY;
    const tripod_detection *found;
    size_t count;
    if (tripod_detect(detector, &picture, TRIPOD_BGR, &search) || tripod_detector_results(detector, &found, &count))
        abort();
    for (const tripod_detection *box = found; box < found + count; box++)
        if (!(box->left >= 0 && box->top >= 0 && box->width > 0 && box->height > 0 && box->left + box->width <= WIDTH &&
              box->top + box->height <= HEIGHT && isfinite(box->score)))
            abort();
}

static void try_model(const uint8_t *bytes, size_t size) {
    tripod_context *ctx;
    tripod_detector *detector;
    if (tripod_context_create(NULL, &ctx, NULL))
        abort();
    const tripod_status status = tripod_detector_create(ctx, bytes, size, &detector);
    if (status == TRIPOD_OK)
        search_with(detector);
    else if (status != TRIPOD_BAD_FILE || !*tripod_context_message(ctx))
        abort();
    tripod_detector_destroy(detector);
    tripod_context_destroy(ctx);
}

#endif
