/* The calibration's handle, which its files share. */
#ifndef TP_FLATFIELD_H
#define TP_FLATFIELD_H

#include "flatfield/gain.h"

#include <tripod/flatfield.h>

/* What is stored, beside the two means. The fields have no padding. */
typedef struct tp_calibration {
    u32 width, height, channels;
    u32 flat_depth, dark_depth; /* Of the latest frames, where there are any. */
    u32 tag;
    s64 flats, darks, scenes;
    double defect_ratio, scene_change;
} tp_calibration;

/* Small copies of frames, to estimate the shading from. */
typedef struct tp_scenes {
    float *pixels;
    int kept;
    s64 seen, skip_mask; /* A frame is kept if its number has none of these bits. */
    tripod_depth depth;
    tripod_image full, small, host;
} tp_scenes;

struct tripod_flatfield {
    tripod_context *ctx;
    tp_calibration facts;
    tripod_image flat, dark;

    bool has_gain;
    double levels[4];
    tripod_image sums, host_sums;
    tripod_image made[2]; /* The gain and the offset. */
    bool has_tables;
    tripod_image tables[2]; /* The same, where frames want another depth or more channels. */

    tp_scenes scenes;
    tripod_flatfield_state state;
    tp_buffer defects, file;
};

INLINE bool tp_has_flat(const tripod_flatfield *field) { return field->facts.flats || field->facts.scenes; }

/* Checks a frame to learn from. The first one sets the size. */
tripod_status tp_accept_frame(tripod_flatfield *field, const tripod_image *frame, bool is_dark);

/* Makes *image f32, with the calibration's size and channels. */
tripod_status tp_reserve_floats(tripod_flatfield *field, tripod_image *image, tp_place place);

tripod_status tp_update_gain(tripod_flatfield *field);

#endif
