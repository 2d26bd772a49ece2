/* A calibration as users see it, on the host. */
#include "flatfield/flatfield.h"

static const float *values_of(const tripod_image *image, s64 y) { return (const float *)tp_host_row(image, y); }

/* Lists them if `defects` is not NULL. */
static size_t find_defects(const tripod_image *gain, tripod_defect *defects) {
    size_t count = 0;
    for (int y = 0; y < gain->height; y++)
        for (int i = 0; i < gain->width * gain->channels; i++) {
            const float value = values_of(gain, y)[i];
            if (value < 0 && defects)
                defects[count] = (tripod_defect){i / gain->channels, y, i % gain->channels, value == GAIN_HOT};
            count += value < 0;
        }
    return count;
}

/* A sensor of 10 to 14 bits fills only part of a 16-bit range, so the top is the power of two that the flat nears. */
static double saturated_share(const tripod_image *flat, tripod_depth depth) {
    const int colours = TP_MIN(flat->channels, 3);
    s64 at_top[17] = {0};
    int most_bits = 7 + !tp_sign_bit(depth);
    for (s64 y = 0; y < flat->height; y++)
        for (s64 i = 0; i < flat->width * flat->channels; i++) {
            const float value = values_of(flat, y)[i];
            if (i % flat->channels == 3 || !(value >= 1 && value < 65536))
                continue;
            const int bits = 32 - __builtin_clz((u32)value);
            most_bits = TP_MAX(most_bits, bits);
            at_top[bits] += value >= (float)((1 << bits) - 1) * 0.998F;
        }
    return (double)at_top[most_bits] / (double)(flat->width * flat->height * colours);
}

static tripod_status download(tripod_flatfield *field, const tripod_image *from, tripod_image *to) {
    TP_TRY(tp_reserve_floats(field, to, TP_PINNED));
    return tripod_copy(field->ctx, from, to);
}

tripod_status tripod_flatfield_describe(tripod_flatfield *field, const tripod_flatfield_state **out) {
    tripod_context *ctx = field ? field->ctx : NULL;
    TP_TRY(TP_CLEAR_OUT(ctx, out));
    tripod_flatfield_state *state = &field->state;
    const tp_calibration *facts = &field->facts;
    if (facts->width) {
        const tp_gain_tables *tables;
        double levels[3] = {0};
        TP_TRY(tp_find_tables(field, TRIPOD_F32, (int)facts->channels, &tables));
        if (tp_has_flat(field))
            TP_TRY(tp_define_levels(field, levels));
        TP_TRY(download(field, &field->flat, &state->flat));
        TP_TRY(download(field, &field->dark, &state->dark));
        TP_TRY(download(field, &tables->gain, &state->gain));
        TP_TRY(tripod_wait(field->ctx));
        TP_TRY(tp_reserve(field->ctx, &field->defects, TP_ON_HOST,
                          find_defects(&state->gain, NULL) * sizeof(tripod_defect)));
        const tripod_depth depth = tp_has_flat(field) ? facts->flat_depth : facts->dark_depth;
        *state =
            (tripod_flatfield_state){facts->width,
                                     facts->height,
                                     (int)facts->channels,
                                     depth,
                                     facts->flats,
                                     facts->darks,
                                     facts->scenes,
                                     {levels[0], levels[1], levels[2]},
                                     facts->flats && depth != TRIPOD_F32 ? saturated_share(&state->flat, depth) : 0,
                                     facts->scene_change,
                                     state->flat,
                                     state->dark,
                                     state->gain,
                                     field->defects.memory,
                                     find_defects(&state->gain, field->defects.memory),
                                     facts->defect_ratio,
                                     facts->tag};
    }
    *out = state;
    return TRIPOD_OK;
}
