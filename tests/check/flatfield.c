#include "checks.h"

/* Noise around a level, with a dead corner and some values that are far off. */
static double sensor_value(trial *t, const void *level, int x, int y, int channel) {
    const double value = *(const double *)level * pick(t, 700, 1300) / 1000;
    const int fault = pick(t, 0, 99);
    return x < 6 && y < 6 && x + y > 0 ? 0
           : x + y == 0                ? 100 * value
           : fault == 0                ? NAN
           : fault == 1                ? 5 * value
                                       : value;
}

static tripod_status calibrate_and_apply(trial *t, tripod_flatfield *field) {
    const size extent = pick_size(t);
    const int depth = PICK_NARROW_DEPTH(t), channels = PICK_OF(t, 1, 1, 3, 4), steps = pick(t, 1, 4);
    const int frame_channels = channels == 1 ? PICK_OF(t, 1, 1, 3) : channels;
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image frame = random_image(t, extent, depth, frame_channels),
                       out = random_image(t, extent, depth, frame_channels);
    for (int step = 0; step < steps; step++) {
        const bool is_dark = pick(t, 0, 2) == 0;
        const tripod_image added = random_image(t, extent, pick(t, 0, 5) ? depth : TRIPOD_F32, channels);
        TP_TRY(paint(t, &added, sensor_value, &(double){is_dark ? 0.9 : 40}));
        TP_TRY(is_dark ? tripod_flatfield_add_dark(field, &added) : tripod_flatfield_add_flat(field, &added));
        TP_TRY(tripod_flatfield_apply(field, &frame, &out));
        TP_TRY(record_image(t, &out));
    }
    const tripod_flatfield_state *state;
    const void *bytes;
    size_t count;
    TP_TRY(tripod_flatfield_describe(field, &state));
    record(t, state->defects, state->defect_count * sizeof *state->defects);
    record(t, state->levels, sizeof state->levels);
    TP_TRY(tripod_flatfield_save(field, &bytes, &count));
    record(t, bytes, count);
    return TRIPOD_OK;
}

tripod_status check_flatfield(trial *t) {
    tripod_flatfield *field;
    TP_TRY(tripod_flatfield_create(t->ctx, NULL, &field));
    const tripod_status status = calibrate_and_apply(t, field);
    tripod_flatfield_destroy(field);
    return status;
}
