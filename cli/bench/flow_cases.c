/* Flow is timed from each frame's predecessor to it. */
#include "bench/bench.h"

enum { POINTS, FOUND, STATUS, ERRORS };

static const tripod_image *predecessor(const bench *b, int frame) { return &b->inputs[frame ? frame - 1 : 0]; }

tripod_status prepare_corners(bench *b, double *bytes) {
    *bytes = (double)b->width * b->height;
    return TRIPOD_OK;
}

tripod_status run_corners(bench *b, int frame) {
    const tripod_point *corners;
    size_t count;
    return tripod_find_corners(b->ctx, &b->inputs[frame], NULL, NULL, &corners, &count);
}

/* The first frame's strongest corners, as many as the variant says, however weak that makes them. */
tripod_status prepare_points(bench *b, double *bytes) {
    *bytes = 2.0 * b->width * b->height;
    const tripod_corner_params params = {sizeof params, 0, 7, b->variant};
    const tripod_point *corners;
    size_t count;
    CHECK(tripod_find_corners(b->ctx, b->inputs, NULL, &params, &corners, &count));
    for (int i = 0; i < 2; i++)
        CHECK(tripod_pyramid_create(b->ctx, NULL, &b->pyramids[i]));
    if (!count)
        return TRIPOD_OK;
    for (int i = POINTS; i <= ERRORS; i++)
        CHECK(tripod_image_create(b->ctx, (int64_t)count, 1, i == STATUS ? TRIPOD_U8 : TRIPOD_F32, i <= FOUND ? 2 : 1,
                                  &b->images[i]));
    const tripod_image found = tripod_image_wrap((void *)corners, (int64_t)count, 1, TRIPOD_F32, 2);
    return tripod_copy(b->ctx, &found, &b->images[POINTS]);
}

/* As OpenCV's call does: both pyramids and the errors, and no backward check. */
tripod_status run_points(bench *b, int frame) {
    tripod_point_params params;
    tripod_point_defaults(&params, sizeof params);
    params.check = false;
    CHECK(tripod_pyramid_build(b->pyramids[0], predecessor(b, frame)));
    CHECK(tripod_pyramid_build(b->pyramids[1], &b->inputs[frame]));
    return tripod_track_points(b->pyramids[0], b->pyramids[1], &params, &b->images[POINTS], &b->images[FOUND],
                               &b->images[STATUS], &b->images[ERRORS]);
}

tripod_status prepare_dense(bench *b, double *bytes) {
    *bytes = 10.0 * b->width * b->height;
    tripod_flow_params params;
    tripod_flow_defaults(&params, sizeof params);
    params.method = b->variant;
    CHECK(tripod_flow_create(b->ctx, &params, &b->flow));
    return tripod_image_create(b->ctx, b->width, b->height, TRIPOD_F32, 2, b->images);
}

tripod_status run_dense(bench *b, int frame) {
    return tripod_flow_compute(b->flow, predecessor(b, frame), &b->inputs[frame], NULL, b->images, NULL);
}
