/* Samples colours and optical flow at points that the tracker chooses, so that the pictures can stay on the device. */
#ifndef TP_SAMPLER_H
#define TP_SAMPLER_H

#include "device/list.h"
#include "track/box.h"

#include <tripod/flow.h>

enum { APPEARANCE_STRIPS = 4 };

/* The brightness and two colour differences of each horizontal strip of a box, from the top. */
typedef struct tp_appearance {
    double strips[APPEARANCE_STRIPS][3];
} tp_appearance;

typedef struct tp_displacement {
    float x, y;
    bool is_found, is_foreground; /* The second is of where it landed. */
} tp_displacement;

/* Starts zeroed, but for the context. Points are in the source's pixels. */
typedef struct tp_sampler {
    tripod_context *ctx;
    double to_x, to_y; /* The scale from the source's pixels to the analysed picture's. */
    const tripod_image *picture, *mask;
    tripod_image grays[2];
    tripod_pyramid *pyramids[2];
    s64 frames, gray_frames[2], pyramid_frames[2];
    TP_LIST(tripod_point) points;
    TP_LIST(tp_displacement) displacements;
    tp_buffer lists, host_lists;
} tp_sampler;

/* Both images must last until the next frame. Flow is known only between two frames in a row that are `kept`. */
tripod_status tp_set_sampler_frame(tp_sampler *sampler, const tripod_image *picture, const tripod_image *mask,
                                   bool kept);

/* Both sample at sampler->points, and empty that list. Their results last until the next call. A colour has the three
 * channels and the mask, a byte each. `displacements` is NULL if the previous frame was not kept. */
tripod_status tp_read_colors(tp_sampler *sampler, const u32 **colors);
tripod_status tp_follow_points(tp_sampler *sampler, const tp_displacement **displacements);

enum { APPEARANCE_COLUMNS = 6, APPEARANCE_POINTS = APPEARANCE_COLUMNS * 4 * APPEARANCE_STRIPS };
tripod_status tp_add_appearance_points(tp_sampler *sampler, tp_box box);
tp_appearance tp_appearance_from(const u32 *colors);
/* In gray levels. */
double tp_appearance_distance(const tp_appearance *a, const tp_appearance *b);

void tp_release_sampler(tp_sampler *sampler);

#endif
