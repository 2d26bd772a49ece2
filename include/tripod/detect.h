/* Finds people, or whatever a model was trained on, with a soft cascade (Bourdev and Brandt, 2005) on integral
 * channel features (Dollar, Tu, Perona and Belongie, 2009). */
#ifndef TRIPOD_DETECT_H
#define TRIPOD_DETECT_H

#include <tripod/pixel.h>

/* Six gradient orientations, the gradient's magnitude, then L, u and v. */
#define TRIPOD_CHANNEL_COUNT 10

/* A model works only on the kind of channels that it was trained on. */
typedef enum tripod_channel_kind {
    /* Cells of 2x2 pixels. Soft bins over 180 degrees, with the square root of the magnitude. */
    TRIPOD_CHANNELS_TRIPOD = 0,
    /* Cells of 4x4 pixels. Hard bins over 360 degrees, with Sobel's magnitude divided by 8 sqrt(2). */
    TRIPOD_CHANNELS_OPENCV = 1,
} tripod_channel_kind;

/* The side of a cell in pixels, or 0 if `kind` is none. */
TRIPOD_API int tripod_channel_cell(tripod_channel_kind kind);

/* Computes the channels of an 8-bit gray, BGR or RGB picture, as an 8-bit mean in each whole cell, and integrates
 * them. `sums` is u32: TRIPOD_CHANNEL_COUNT planes, one below the other, each as tripod_integral makes it, of
 * width / cell + 1 by height / cell + 1. */
TRIPOD_API tripod_status tripod_channels(tripod_context *ctx, const tripod_image *picture, tripod_color order,
                                         tripod_channel_kind kind, const tripod_image *sums);

/* A model, with the memory for one search at a time. */
typedef struct tripod_detector tripod_detector;

/* `model` is the bytes of a file from the trainer, or of OpenCV's soft-cascade XML, plain or gzipped. They are not
 * kept. NULL means the built-in model of upright people, whose training data has unclear terms (models/README.md). You
 * own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_detector_create(tripod_context *ctx, const void *model, size_t size,
                                                tripod_detector **out);

typedef struct tripod_model_info {
    tripod_channel_kind channels;
    int window_width, window_height; /* The smallest window, in pixels. A smaller picture has no detections. */
    int object_width, object_height; /* The smallest object, which is in the middle of that window. */
    int trees;
} tripod_model_info;

/* It lasts as long as the detector. */
TRIPOD_API const tripod_model_info *tripod_detector_model(const tripod_detector *detector);

typedef struct tripod_search {
    size_t struct_size; /* Set by tripod_search_defaults; do not change it. */
    /* In pixels. Eight heights an octave are tried; if none lies in the range, the next above it is.
     * Defaults 0 and TRIPOD_MAX_SIDE. */
    int min_height, max_height;
    /* Default 0, where a trained model gives one false box in ten pictures without its object. -INFINITY keeps all
     * that pass the cascade. */
    double min_score;
    /* A box is dropped if it shares more than this part of the smaller one's area with a better box that stays.
     * 0 to 1. Default 0.65. */
    double overlap;
    /* NULL, the default, or 8-bit gray of any size, which is stretched over the picture. Only objects whose
     * centre is on a pixel that is not 0 are looked for. */
    const tripod_image *mask;
} tripod_search;

/* Fills *search with the defaults. Pass sizeof *search as size. */
TRIPOD_API tripod_status tripod_search_defaults(tripod_search *search, size_t size);

/* Queues a search of an 8-bit gray, BGR or RGB picture. `search` may be NULL, for the defaults. The pixels of the
 * picture and the mask must stay as they are until tripod_detector_results. */
TRIPOD_API tripod_status tripod_detect(tripod_detector *detector, const tripod_image *picture, tripod_color order,
                                       const tripod_search *search);

/* The same on ready-made channels, which several models can share. sums[i] is tripod_channels of a picture of `width`
 * by `height` that was halved i times: cut to even sides, then scaled with TRIPOD_AREA. Each of the `octaves` doubles
 * the heights that can be found. */
TRIPOD_API tripod_status tripod_detect_in_channels(tripod_detector *detector, const tripod_image *sums, size_t octaves,
                                                   int64_t width, int64_t height, const tripod_search *search);

typedef struct tripod_detection {
    float left, top, width, height; /* Inside the picture, whose top left corner is (0, 0). */
    float score;
} tripod_detection;

/* Waits for the last search, and gives all that it found, best first. The detector owns *found, in host memory,
 * until its next search. */
TRIPOD_API tripod_status tripod_detector_results(tripod_detector *detector, const tripod_detection **found,
                                                 size_t *count);

/* NULL is allowed. */
TRIPOD_API void tripod_detector_destroy(tripod_detector *detector);

#endif
