/* Flat-field correction: evens out a camera's shading, and fills in its dead and hot pixels. */
#ifndef TRIPOD_FLATFIELD_H
#define TRIPOD_FLATFIELD_H

#include <tripod/device.h>

/* A calibration: running means of flat frames (of an evenly lit surface) and of dark ones. Adding and applying
 * may alternate freely. A corrected value is
 *
 *     (frame - dark) * gain, with gain = mean(flat - dark) / (flat - dark)
 *
 * where the mean is over the finite values of each channel. Without flats the gain is 1, and without darks the
 * dark is 0. A value is defective, and gets the mean of its nearest good neighbours, if
 *   - flat - dark is not finite, or is below 2% of its mean: dead;
 *   - flat - dark is `defect_ratio` times below its 3x3 median (dead) or above it (hot); or
 *   - the dark exceeds its 3x3 median by half of that median of flat - dark: hot.
 *
 * Frames are u8, s8, u16, s16 or f32, with 1, 3 or 4 channels, of which a fourth passes through. The first one
 * fixes the size and the channels. Values count as they are, whatever their depth. So integer darks, whose level
 * would be wrong, are refused together with flats or frames of another integer depth. */
typedef struct tripod_flatfield tripod_flatfield;

typedef struct tripod_flatfield_params {
    size_t struct_size;  /* Set by tripod_flatfield_defaults; do not change it. */
    double defect_ratio; /* 1.1 to 1e6. Default 3. */
} tripod_flatfield_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_flatfield_defaults(tripod_flatfield_params *params, size_t size);

/* Copies *params, which may be NULL for the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_flatfield_create(tripod_context *ctx, const tripod_flatfield_params *params,
                                                 tripod_flatfield **out);

/* The frame is not kept. */
TRIPOD_API tripod_status tripod_flatfield_add_flat(tripod_flatfield *field, const tripod_image *frame);
TRIPOD_API tripod_status tripod_flatfield_add_dark(tripod_flatfield *field, const tripod_image *frame);

/* For a camera that has no flats: collects frames of varied scenes, and waits. It keeps small copies of up to 512
 * of them, evenly spread over all that it was given. */
TRIPOD_API tripod_status tripod_flatfield_add_scene(tripod_flatfield *field, const tripod_image *frame);

/* Replaces the flat by the smooth shading that the collected scenes have in common, and waits. Add any darks first.
 * It needs 8 scenes, and is good with hundreds. What stays in view all the time is taken for shading. */
TRIPOD_API tripod_status tripod_flatfield_estimate(tripod_flatfield *field);

/* Corrects `frame` into `out`, which has its size, depth and channels, and does not overlap it. Integers are
 * rounded and clamped, and are within one level of the exact formula. A gray calibration also takes frames of three
 * channels. The first call after the calibration has changed works out the gain, and waits. */
TRIPOD_API tripod_status tripod_flatfield_apply(tripod_flatfield *field, const tripod_image *frame,
                                                const tripod_image *out);

/* Sets a number that is saved with the calibration, and that means nothing to the library. It starts as 0. The
 * program uses it to say how the frames were read. */
TRIPOD_API tripod_status tripod_flatfield_set_tag(tripod_flatfield *field, uint32_t tag);

typedef struct tripod_defect {
    int32_t x, y, channel;
    int32_t is_hot; /* Or else dead. */
} tripod_defect;

typedef struct tripod_flatfield_state {
    int64_t width, height; /* 0 before the first frame; all that follows is then 0 too. */
    int channels;
    tripod_depth depth; /* Of the flats or the scenes, or without those of the darks. */
    int64_t flats, darks;
    int64_t scenes;      /* From which the flat was estimated, or 0. */
    double levels[4];    /* mean(flat - dark) of each channel. */
    double saturated;    /* The share of the flat's integer values that are at the top of the sensor's range. */
    double scene_change; /* How far the scenes differed from their mean, against its level. */
    tripod_image flat, dark, gain; /* f32, in host memory. A defect's gain is negative. */
    const tripod_defect *defects;  /* In the order of their values in the picture. */
    size_t defect_count;
    double defect_ratio;
    uint32_t tag;
} tripod_flatfield_state;

/* Describes the calibration, and waits. It owns *state, and all that that points to, until this is called again. */
TRIPOD_API tripod_status tripod_flatfield_describe(tripod_flatfield *field, const tripod_flatfield_state **state);

/* Gives the calibration as the bytes of a file, and waits. It owns *bytes until this is called again. Every later
 * release loads them. Collected scenes are not among them. */
TRIPOD_API tripod_status tripod_flatfield_save(tripod_flatfield *field, const void **bytes, size_t *size);

/* Makes a calibration from such bytes, which are not kept. It can go on learning. You own *out. */
TRIPOD_API tripod_status tripod_flatfield_load(tripod_context *ctx, const void *bytes, size_t size,
                                               tripod_flatfield **out);

/* NULL is allowed. */
TRIPOD_API void tripod_flatfield_destroy(tripod_flatfield *field);

#endif
