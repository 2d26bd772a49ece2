/* Separates what moves from a still scene, by comparing each pixel with its past. */
#ifndef TRIPOD_BACKGROUND_H
#define TRIPOD_BACKGROUND_H

#include <tripod/device.h>

/* A model of one camera's scene. Its masks depend only on its parameters and its frames. */
typedef struct tripod_background tripod_background;

typedef enum tripod_background_model {
    /* Thresholds that follow each pixel's noise, with a cleaned mask. It copes with shake, shadows, changes
     * of light and the ghosts of objects that have left. docs/motion.md says how. */
    TRIPOD_ADAPTIVE = 0,
    TRIPOD_VIBE = 1, /* Plain ViBe (Barnich and Van Droogenbroeck, 2011), which is several times faster. */
} tripod_background_model;

typedef struct tripod_background_params {
    size_t struct_size;            /* Set by tripod_background_defaults; do not change it. */
    uint64_t seed;                 /* Of the random choices. Default 0. */
    tripod_background_model model; /* Default TRIPOD_ADAPTIVE. */
    int samples;                   /* ViBe: values remembered for each pixel, 2 to 64. Default 20. */
    int matches; /* ViBe: a pixel is background when this many samples match, 1 to `samples`. Default 2. */
    /* 1 to 255. Default 20. ViBe: a sample matches when it is closer than this; in colour, the distance is the mean
     * absolute difference of the first three channels, rounded down. Adaptive: about the least contrast of an object.
     */
    int radius;
    /* 1 to 65536. Default 16. ViBe: once in this many frames, on average, a background pixel replaces one of its
     * samples, and one of a neighbour's. Adaptive: it learns four times in as many frames. */
    int update_interval;
    /* Adaptive: what has been foreground for this many frames becomes background. Default 3000. */
    int hold_frames;
} tripod_background_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_background_defaults(tripod_background_params *params, size_t size);

/* Copies *params, which may be NULL for the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_background_create(tripod_context *ctx, const tripod_background_params *params,
                                                  tripod_background **out);

/* Learns from an 8-bit frame of 1, 3 or 4 channels, and fills `mask`, 8-bit gray of the same size:
 * 255 foreground, 0 background. The first frame is all background. It fixes the size and the channels,
 * and allocates about 23 bytes a pixel, or 13 for gray; ViBe takes `samples` + 4 for each pixel and colour. The images
 * are not kept. */
TRIPOD_API tripod_status tripod_background_apply(tripod_background *bg, const tripod_image *frame,
                                                 const tripod_image *mask);

/* Applies frames[i] to models[i], with the results of separate calls. The models are distinct and share a
 * context; their parameters and sizes may differ. A GPU takes many ViBe models in one launch. */
TRIPOD_API tripod_status tripod_background_apply_batch(tripod_background *const *models, const tripod_image *frames,
                                                       const tripod_image *masks, size_t count);

/* Draws the scene as the model knows it, each pixel's usual value. `picture` is 8-bit, with the
 * frames' size and channels; a fourth channel is 255. */
TRIPOD_API tripod_status tripod_background_picture(tripod_background *bg, const tripod_image *picture);

/* Forgets the scene. The model then acts like a new one, and takes frames of any size. */
TRIPOD_API void tripod_background_reset(tripod_background *bg);

/* NULL is allowed. */
TRIPOD_API void tripod_background_destroy(tripod_background *bg);

#endif
