/* What the tracker learns from pixels: the colours in a box, and how it has moved. The pictures stay on the device. */
#ifndef TP_SENSES_H
#define TP_SENSES_H

#include "device/list.h"
#include "track/box.h"

#include <tripod/flow.h>

enum { LOOK_STRIPS = 4 };

/* Brightness and two colour differences, in each strip from the top. */
typedef struct tp_look {
    double strips[LOOK_STRIPS][3];
} tp_look;

/* Starts zeroed, but for the context. Places are in the source's pixels. */
typedef struct tp_senses {
    tripod_context *ctx;
    double to_x, to_y; /* From those to the pictures' pixels. */
    const tripod_image *picture, *mask;
    tripod_image grays[2];
    tripod_pyramid *pyramids[2];
    s64 frames, gray_frames[2], pyramid_frames[2];
    TP_LIST(tripod_point) places;
    tp_buffer lists, host_lists;
} tp_senses;

/* The two must last until the next frame. A frame that is not `kept` cannot be followed from. */
tripod_status tp_show_frame(tp_senses *senses, const tripod_image *picture, const tripod_image *mask, bool kept);

/* Both work on senses->places, and empty it. Their lists last until the next call. A colour is the three channels and
 * the mask, a byte each. `moves` is NULL without the last frame, and NaN for a place that was lost or did not land on
 * foreground. */
tripod_status tp_read_colors(tp_senses *senses, const u32 **colors);
tripod_status tp_follow_places(tp_senses *senses, const tripod_point **moves);

enum { LOOK_COLUMNS = 6, LOOK_PLACES = LOOK_COLUMNS * 4 * LOOK_STRIPS };
tripod_status tp_add_look_places(tp_senses *senses, tp_box box);
tp_look tp_look_from(const u32 *colors);
/* In levels. */
double tp_look_distance(const tp_look *a, const tp_look *b);

void tp_release_senses(tp_senses *senses);

#endif
