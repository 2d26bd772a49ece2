/* tripod flow */
#ifndef CLI_FLOW_H
#define CLI_FLOW_H

#include "base/files.h"
#include "frames.h"
#include "options.h"

typedef struct point_list {
    tripod_point *items;
    size_t count;
} point_list;

/* Reads a table of x and y. You free points->items, also after a failure. */
outcome read_points(const char *name, warning_handler warnings, point_list *points);

typedef struct flow_settings {
    const char *output, *points_file, *picture_file, *errors_file;
    tripod_corner_params corners;
    tripod_pyramid_params pyramid;
    tripod_point_params points;
    tripod_flow_params dense;
    input_options reading;
    common_options common;
} flow_settings;

/* Deep pictures often use little of their range. This makes black and white span the picture's finite values. */
outcome widen_range(tripod_context *ctx, const tripod_image *picture, bool is_first, tripod_pyramid_params *range);

/* Follows points from frame to frame. It starts zeroed, but for the first two fields. */
typedef struct follower {
    tripod_context *ctx;
    const flow_settings *settings;
    tripod_pyramid *pyramids[2];
    tripod_image gray, narrowed, mask, host_mask, lists[4], host_lists[4];

    /* The latest step, in host memory. */
    const tripod_point *found;
    const uint8_t *status;
    const float *errors;
} follower;

/* Makes the picture the latest frame, and follows `points` into it from the one before. */
outcome follow_into(follower *with, const char *name, const tripod_image *picture, point_list points);
/* Adds corners of the picture to `points`, away from those that are there, up to the count of the settings. */
outcome add_corners(follower *with, const tripod_image *picture, point_list *points);
/* The picture as 8-bit gray on the device. */
outcome gray_of(follower *with, const tripod_image *picture, tripod_image *gray);
void release_follower(follower *with);

/* A BGR picture in host memory, which is to be freed. */
outcome start_canvas(follower *with, const tripod_image *picture, tripod_image *out);
void draw_step(const tripod_image *on, tripod_point from, tripod_point to, bool is_followed);

/* The field is in host memory. */
outcome write_colour_wheel(const char *name, const tripod_image *field);

outcome flow_of_pair(tripod_context *ctx, flow_settings *settings);
outcome flow_of_video(tripod_context *ctx, flow_settings *settings);

#endif
