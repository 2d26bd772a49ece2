/* The pictures that flow takes, and their pyramids. */
#ifndef TP_LEVELS_H
#define TP_LEVELS_H

#include "device/context.h"

#include <tripod/flow.h>

enum { TP_MOST_LEVELS = 7, TP_DEEP_WHITE = 4080 /* 16 * 255 */ };

struct tripod_pyramid {
    tripod_context *ctx;
    tripod_pyramid_params params;
    /* All levels, one below the other: u8, or u16 up to TP_DEEP_WHITE. */
    tripod_image stack;
    tripod_image levels[TP_MOST_LEVELS + 1];
    tripod_depth source_depth;
    bool is_built;
};

tripod_status tp_check_flow_picture(tripod_context *ctx, const char *name, const tripod_image *picture);
tripod_status tp_check_same_pictures(tripod_context *ctx, const tripod_image *a, const tripod_image *b);
tripod_status tp_check_black_and_white(tripod_context *ctx, double black, double white);

/* Maps the range of a depth, or for deep ones that from `black` to `white`, to that from 0 to `top`. */
typedef struct tp_stretch {
    double scale, offset;
} tp_stretch;
tp_stretch tp_stretch_to(double top, tripod_depth depth, double black, double white);

#endif
