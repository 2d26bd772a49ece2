/* People from 96 pixels, with the built-in model. */
#include "bench/bench.h"

tripod_status prepare_channels(bench *b, double *bytes) {
    const int cell = tripod_channel_cell(b->variant);
    CHECK(tripod_image_create(b->ctx, b->width / cell + 1, TRIPOD_CHANNEL_COUNT * (b->height / cell + 1L), TRIPOD_U32,
                              1, b->images));
    *bytes = 3.0 * b->width * b->height + 4.0 * (double)(b->images->width * b->images->height);
    return TRIPOD_OK;
}

tripod_status run_channels(bench *b, int frame) {
    return tripod_channels(b->ctx, &b->inputs[frame], TRIPOD_BGR, b->variant, b->images);
}

/* The variant is the percentage of the picture to search: a strip down its middle. */
tripod_status prepare_people(bench *b, double *bytes) {
    *bytes = 3.0 * b->width * b->height;
    CHECK(tripod_image_create(b->ctx, 100, 1, TRIPOD_U8, 1, b->images));
    const tripod_image strip = tripod_image_crop(b->images, (100 - b->variant) / 2, 0, b->variant, 1);
    CHECK(tripod_fill(b->ctx, (double[]){0}, b->images));
    CHECK(tripod_fill(b->ctx, (double[]){255}, &strip));
    return tripod_detector_create(b->ctx, NULL, 0, &b->detector);
}

tripod_status run_people(bench *b, int frame) {
    tripod_search search;
    tripod_search_defaults(&search, sizeof search);
    search.min_height = 96;
    search.mask = b->variant < 100 ? b->images : NULL;
    const tripod_detection *found;
    size_t count;
    CHECK(tripod_detect(b->detector, &b->inputs[frame], TRIPOD_BGR, &search));
    return tripod_detector_results(b->detector, &found, &count);
}
