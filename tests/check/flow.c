#include "checks.h"
#include "core/random.h"

typedef struct texture {
    u32 key;
    int grain, dx, dy; /* The shift is in quarters of a pixel, and halves at the left. */
    double white;
} texture;

/* Smooth hills, with a flat stripe. */
static double paint_texture(trial *t, const void *arg, int x, int y, int channel) {
    const texture *of = arg;
    const int cell = 4 * of->grain, u = 4 * x + 400 - of->dx / (x < 20 ? 2 : 1), v = 4 * y + 400 - of->dy;
    double value = 0;
    for (int i = 0; i < 4; i++)
        value += (double)tp_random_byte(of->key + 99991 * channel, u / cell + i % 2, v / cell + i / 2) *
                 (i % 2 ? u % cell : cell - u % cell) * (i / 2 ? v % cell : cell - v % cell);
    return of->white * (y % 64 > 50 ? 0.5 : value / (255.0 * cell * cell));
}

static tripod_status make_pair(trial *t, size extent, tripod_image *pair) {
    const int depth = PICK_OF(t, TRIPOD_U8, TRIPOD_U8, TRIPOD_U16, TRIPOD_F32), channels = PICK_OF(t, 1, 1, 3, 4);
    texture of = {.key = pick(t, 0, 1 << 30), .white = depth == TRIPOD_U8 ? 255 : depth == TRIPOD_U16 ? 65535 : 1};
    of.grain = PICK_OF(t, 1, 3, 8);
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    for (int i = 0; i < 2; i++) {
        pair[i] = random_image(t, extent, depth, channels);
        if (pick(t, 0, 9))
            TP_TRY(paint(t, &pair[i], paint_texture, &of));
        of.dx = pick(t, -25, 25);
        of.dy = pick(t, -25, 25);
    }
    return TRIPOD_OK;
}

tripod_status check_corners(trial *t) {
    const size extent = pick_size(t);
    describe(t, "%dx%d", extent.width, extent.height);
    const tripod_image gray = random_image(t, extent, TRIPOD_U8, 1), mask = random_image(t, extent, TRIPOD_U8, 1);
    if (pick(t, 0, 1))
        TP_TRY(paint(t, &gray, paint_texture, &(texture){1, 4, 0, 0, PICK_OF(t, 2, 255, 3000)}));
    TP_TRY(paint(t, &mask, paint_texture, &(texture){2, 9, 0, 0, 1}));
    tripod_corner_params params = {sizeof params, .quality = pick(t, 0, 5) / 20.0};
    params.min_distance = pick(t, 0, PICK_OF(t, 40, 40, 40, 200, 5000)) / 2.0;
    params.count = PICK_OF(t, 0, 5, 1000);
    const tripod_point *corners;
    size_t count;
    TP_TRY(tripod_find_corners(t->ctx, &gray, pick(t, 0, 1) ? &mask : NULL, &params, &corners, &count));
    record(t, &count, sizeof count);
    record(t, corners, count * sizeof *corners);
    return TRIPOD_OK;
}

static double paint_point(trial *t, const void *extent, int x, int y, int channel) {
    const int side = channel ? ((const size *)extent)->height : ((const size *)extent)->width;
    return pick(t, 0, 40) ? pick(t, -8, 8 * side) / 8.0 : NAN;
}

static tripod_status follow_points(trial *t, tripod_pyramid **pyramids) {
    const size extent = pick_size(t), list = {pick(t, 1, TP_MIN(t->longest / 4, 40)), 1};
    tripod_image pair[2];
    TP_TRY(make_pair(t, extent, pair));
    const tripod_pyramid_params shape = {sizeof shape, .levels = pick(t, 0, 4)};
    for (int i = 0; i < 2; i++) {
        TP_TRY(tripod_pyramid_create(t->ctx, &shape, &pyramids[i]));
        TP_TRY(tripod_pyramid_build(pyramids[i], &pair[i]));
    }
    tripod_point_params params;
    tripod_point_defaults(&params, sizeof params);
    params.window_width = pick(t, 3, TP_MIN(t->longest / 2, PICK_OF(t, 24, 24, 127)));
    params.window_height = pick(t, 3, TP_MIN(t->longest / 2, PICK_OF(t, 24, 24, 127)));
    params.iterations = PICK_OF(t, 2, 12);
    params.check = pick(t, 0, 1);
    params.has_guesses = pick(t, 0, 4) == 0;
    params.error_measure = pick(t, 0, 2) == 0;
    const tripod_image points = random_image(t, list, TRIPOD_F32, 2), found = random_image(t, list, TRIPOD_F32, 2);
    const tripod_image status = random_image(t, list, TRIPOD_U8, 1), errors = random_image(t, list, TRIPOD_F32, 1);
    TP_TRY(paint(t, &points, paint_point, &extent));
    TP_TRY(paint(t, &found, paint_point, &extent));
    TP_TRY(tripod_track_points(pyramids[0], pyramids[1], &params, &points, &found, &status,
                               pick(t, 0, 4) ? &errors : NULL));
    TP_TRY(record_image(t, &found));
    TP_TRY(record_image(t, &status));
    return record_image(t, &errors);
}

tripod_status check_points(trial *t) {
    tripod_pyramid *pyramids[2] = {0};
    const tripod_status status = follow_points(t, pyramids);
    tripod_pyramid_destroy(pyramids[0]);
    tripod_pyramid_destroy(pyramids[1]);
    return status;
}

/* Twice, so that the second has the first one's leftovers in its margins. */
static tripod_status compute_fields(trial *t, tripod_flow *flow) {
    for (int i = 0; i < 2; i++) {
        size extent = pick_size(t);
        extent = (size){TP_MIN(extent.width, 150), TP_MIN(extent.height, 70)};
        tripod_image pair[2];
        TP_TRY(make_pair(t, extent, pair));
        const tripod_image field = random_image(t, extent, TRIPOD_F32, 2),
                           errors = random_image(t, extent, TRIPOD_F32, 1);
        const bool has_initial = pick(t, 0, 3) == 0;
        TP_TRY(tripod_flow_compute(flow, &pair[0], &pair[1], has_initial ? &field : NULL, &field,
                                   pick(t, 0, 1) ? &errors : NULL));
        TP_TRY(record_image(t, &field));
        TP_TRY(record_image(t, &errors));
    }
    return TRIPOD_OK;
}

tripod_status check_dense_flow(trial *t) {
    tripod_flow_params params;
    tripod_flow_defaults(&params, sizeof params);
    params.method = (t->seed + 2) % 4; /* The first two seeds reach every stage. */
    params.window = 1 + 2 * pick(t, 1, 15);
    params.iterations = 2;
    tripod_flow *flow;
    TP_TRY(tripod_flow_create(t->ctx, &params, &flow));
    const tripod_status status = compute_fields(t, flow);
    tripod_flow_destroy(flow);
    return status;
}
