/* The calibration's handle, which its files share. */
#ifndef TP_FLATFIELD_H
#define TP_FLATFIELD_H

#include "device/fetch.h"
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

/* What corrects frames of one kind. */
typedef struct tp_gain_tables {
    tripod_image gain, offset;
    bool is_current;
    s64 darks; /* That the offset was made of. */
} tp_gain_tables;

struct tripod_flatfield {
    tripod_context *ctx;
    tp_calibration facts;
    tripod_image flat, dark;

    bool has_block_sums; /* Whether those in `estimate` are of the present means. */
    tp_buffer estimate;
    tp_results sums;
    tp_gain_tables tables[2][2]; /* By whether they are u16, and whether they spread gray over three channels. */

    tp_scenes scenes;
    tripod_flatfield_state state;
    tp_buffer defects, file;
};

INLINE bool tp_has_flat(const tripod_flatfield *field) { return field->facts.flats || field->facts.scenes; }

/* Checks a frame to learn from. The first one sets the size. */
tripod_status tp_accept_frame(tripod_flatfield *field, const tripod_image *frame, bool is_dark);

/* Makes *image f32, with the calibration's size and channels. */
tripod_status tp_reserve_floats(tripod_flatfield *field, tripod_image *image, tp_place place);

/* Call this when a mean changes. */
void tp_forget_gain(tripod_flatfield *field);

/* Gives the tables in this form, u16 or f32, and works them out if the means have changed. */
tripod_status tp_find_tables(tripod_flatfield *field, tripod_depth depth, int channels, const tp_gain_tables **out);

/* With the means and their size filled in. */
gain_job tp_gain_job(const tripod_flatfield *field);

/* levels.c */

/* Gives the level of up to three channels, and waits. It refuses one that is not above 0. */
tripod_status tp_define_levels(tripod_flatfield *field, double *levels);

/* Whether the calls after this one are possible. */
bool tp_estimates_levels(const tripod_flatfield *field);
/* Moves the flat this share of the way to `frame`, unless that is NULL, and sums its blocks in the same pass. */
tripod_status tp_sum_signals(tripod_flatfield *field, const tripod_image *frame, double share);
/* Queues an estimate of the levels, and gives the job its plane. */
tripod_status tp_estimate_levels(tripod_flatfield *field, gain_job *job);
/* Waits for that, and says whether the estimates are certain to be the definition's floats, and above 0. */
tripod_status tp_check_estimate(tripod_flatfield *field, bool *holds);

#endif
