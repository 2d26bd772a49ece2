/* Optical flow: corners, following points, and the motion of every pixel. The centre of the top left pixel is
 * (0, 0). Pictures are u8, u16 or f32, with 1, 3 or 4 channels, unless a call says otherwise. */
#ifndef TRIPOD_FLOW_H
#define TRIPOD_FLOW_H

#include <tripod/pixel.h>

typedef struct tripod_point {
    float x, y;
} tripod_point;

typedef struct tripod_corner_params {
    size_t struct_size;  /* Set by tripod_corner_defaults; do not change it. */
    double quality;      /* A corner is stronger than this share of the strongest, 0 to 1. Default 0.01. */
    double min_distance; /* From any stronger corner that is kept, in pixels. Default 7. */
    int count;           /* The most to find, or 0 for all. Default 1000. */
} tripod_corner_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_corner_defaults(tripod_corner_params *params, size_t size);

/* Finds corners (Shi and Tomasi, 1994) in 8-bit gray, two pixels or more from its edges, and waits for them. They come
 * strongest first, and equals from the top left. `params` may be NULL. So may `mask`; no corner lies where it is 0.
 * The context owns *corners, in host memory, until it next finds something. */
TRIPOD_API tripod_status tripod_find_corners(tripod_context *ctx, const tripod_image *gray, const tripod_image *mask,
                                             const tripod_corner_params *params, const tripod_point **corners,
                                             size_t *count);

/* A picture and its halvings. In a video, one frame's pyramid serves two pairs. */
typedef struct tripod_pyramid tripod_pyramid;

typedef struct tripod_pyramid_params {
    size_t struct_size; /* Set by tripod_pyramid_defaults; do not change it. */
    /* The range of u16 and f32 pictures, which is kept in 4096 steps. If both are 0, the default, it is 0 to 65535,
     * or 0 to 1. Pyramids that are used together must have the same. */
    double black, white;
    int levels; /* Above the picture itself, 0 to 7. Default 3. */
} tripod_pyramid_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_pyramid_defaults(tripod_pyramid_params *params, size_t size);

/* Copies *params, which may be NULL for the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_pyramid_create(tripod_context *ctx, const tripod_pyramid_params *params,
                                               tripod_pyramid **out);

/* Replaces what the pyramid holds. The picture is not kept. */
TRIPOD_API tripod_status tripod_pyramid_build(tripod_pyramid *pyramid, const tripod_image *picture);

/* NULL is allowed. */
TRIPOD_API void tripod_pyramid_destroy(tripod_pyramid *pyramid);

typedef enum tripod_error_measure {
    TRIPOD_MEAN_DIFFERENCE = 0,  /* Between the two windows, in levels of 255. */
    TRIPOD_LEAST_EIGENVALUE = 1, /* Of the first window's gradients, in (levels of 255 a pixel) squared. */
} tripod_error_measure;

typedef struct tripod_point_params {
    size_t struct_size;              /* Set by tripod_point_defaults; do not change it. */
    double stop_distance;            /* A step this short is the last; above the base, five times it. Default 0.01. */
    double min_eigenvalue;           /* A flatter window is lost. Default 0.1. */
    double check_distance;           /* Default 0.5. */
    int window_width, window_height; /* 3 to 127. Default 21. Pixels weigh less towards the edges. */
    int iterations;                  /* The most at each level, 1 to 1000. Default 30. */
    /* If not 0, the default, each point is followed back, and lost if that ends over `check_distance` from its start.
     */
    int check;
    int has_guesses; /* If not 0, `found` holds where to start looking. Default 0. */
    tripod_error_measure error_measure;
} tripod_point_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_point_defaults(tripod_point_params *params, size_t size);

/* Follows points from one picture to another, with pyramidal Lucas-Kanade (Bouguet, 2000). The pyramids share a
 * context, a size and a format. `params` may be NULL.
 *
 * The other four are images of one row, with a pixel for each point, of which there may be none. `points` and `found`
 * are f32 with two channels, and may be the same. `status` is u8: 1 for followed, 0 for lost. `errors` is f32, or NULL.
 * A point that is not a number, is outside the picture, leaves it or lies on a flat patch is lost. It then stays
 * where it was, and its mean difference is 0. */
TRIPOD_API tripod_status tripod_track_points(const tripod_pyramid *from, const tripod_pyramid *to,
                                             const tripod_point_params *params, const tripod_image *points,
                                             const tripod_image *found, const tripod_image *status,
                                             const tripod_image *errors);

/* Finds the motion of every pixel, and holds the memory for that. */
typedef struct tripod_flow tripod_flow;

typedef enum tripod_flow_method {
    /* Inverse search with variational refinement (Kroeger, Timofte, Dai and Van Gool, 2016). */
    TRIPOD_FLOW_DIS = 0,          /* At half the size. */
    TRIPOD_FLOW_DIS_FAST = 1,     /* At a quarter. */
    TRIPOD_FLOW_DIS_ACCURATE = 2, /* At the full size. */
    /* Lucas-Kanade at each pixel, with one warp for all windows (Le Besnerais and Champagnat, 2005). */
    TRIPOD_FLOW_LK = 3,
} tripod_flow_method;

typedef struct tripod_flow_params {
    size_t struct_size;  /* Set by tripod_flow_defaults; do not change it. */
    double black, white; /* As for a pyramid. */
    tripod_flow_method method;
    tripod_color order; /* Of colour pictures, which are made gray. */
    int window;         /* Of Lucas-Kanade, and of the error: odd, 3 to 31. Default 13. */
    int levels;         /* Of Lucas-Kanade, above the picture itself, 0 to 7. Default 3. */
    int iterations;     /* Of Lucas-Kanade, at each level, 1 to 100. Default 6. */
} tripod_flow_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_flow_defaults(tripod_flow_params *params, size_t size);

/* Copies *params, which may be NULL for the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_flow_create(tripod_context *ctx, const tripod_flow_params *params, tripod_flow **out);

/* Fills `field`, f32 with two channels, so that a's pixel (x, y) is at (x + u, y + v) in b. All images have one size.
 * `initial`, unless it is NULL, is a field to start from, and may be `field`. `errors`, unless it is NULL, is f32, and
 * gets the mean absolute difference over each pixel's window, in levels of 255. */
TRIPOD_API tripod_status tripod_flow_compute(tripod_flow *flow, const tripod_image *a, const tripod_image *b,
                                             const tripod_image *initial, const tripod_image *field,
                                             const tripod_image *errors);

/* NULL is allowed. */
TRIPOD_API void tripod_flow_destroy(tripod_flow *flow);

#endif
