#include "checks.h"

enum { FLAT_LEVEL = 40 };

/* Noise around a level, with a dead corner and some values that are far off. A dark stays below a flat on average. */
static double sensor_value(trial *t, const void *level, int x, int y, int channel) {
    const double value = *(const double *)level * pick(t, 700, 1300) / 1000;
    const int fault = pick(t, 0, 99);
    return x < 6 && y < 6 && x + y > 0 ? 0
           : x + y == 0                ? (*(const double *)level < FLAT_LEVEL ? 90 : 100 * value)
           : fault == 0                ? NAN
           : fault == 1                ? 5 * value
                                       : value;
}

static tripod_status calibrate_and_apply(trial *t, tripod_flatfield *field) {
    const size extent = pick_size(t);
    const int depth = PICK_NARROW_DEPTH(t), channels = PICK_OF(t, 1, 1, 3, 4), steps = pick(t, 1, 4);
    const int frame_channels = channels == 1 ? PICK_OF(t, 1, 1, 3) : channels;
    const double dark_level = PICK_OF(t, 1, 1, 8);
    describe(t, "%dx%dx%d %s", extent.width, extent.height, channels, tp_depth_name(depth));
    const tripod_image frame = random_image(t, extent, depth, frame_channels),
                       out = random_image(t, extent, depth, frame_channels);
    for (int step = 0; step < steps; step++) {
        const bool is_dark = pick(t, 0, 2) == 0;
        const tripod_image added = random_image(t, extent, pick(t, 0, 5) ? depth : TRIPOD_F32, channels);
        TP_TRY(paint(t, &added, sensor_value, &(double){is_dark ? dark_level : FLAT_LEVEL}));
        TP_TRY(is_dark ? tripod_flatfield_add_dark(field, &added) : tripod_flatfield_add_flat(field, &added));
        if (step + 1 < steps && pick(t, 0, 3) == 0)
            continue;
        TP_TRY(tripod_flatfield_apply(field, &frame, &out));
        TP_TRY(record_image(t, &out));
    }
    const tripod_flatfield_state *state;
    const void *bytes;
    size_t count;
    TP_TRY(tripod_flatfield_describe(field, &state));
    record(t, state->defects, state->defect_count * sizeof *state->defects);
    for (int y = 0; y < extent.height; y++)
        record(t, tp_host_row(&state->gain, y), tp_row_bytes(&state->gain));
    record(t, state->levels, sizeof state->levels);
    TP_TRY(tripod_flatfield_save(field, &bytes, &count));
    record(t, bytes, count);
    return TRIPOD_OK;
}

tripod_status check_flatfield(trial *t) {
    tripod_flatfield *field;
    /* The lower ratios are within the noise. */
    const tripod_flatfield_params params = {sizeof params, PICK_OF(t, 12, 15, 30, 30) / 10.0};
    TP_TRY(tripod_flatfield_create(t->ctx, &params, &field));
    const tripod_status status = calibrate_and_apply(t, field);
    tripod_flatfield_destroy(field);
    return status;
}
