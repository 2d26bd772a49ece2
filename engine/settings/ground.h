/* From pixels to metres on the ground, by a homography. */
#ifndef SETTINGS_GROUND_H
#define SETTINGS_GROUND_H

#include "settings/shapes.h"

typedef struct ground_point {
    double x, y;
} ground_point;

/* Zeroed, it stands for none. */
typedef struct ground_plane {
    double matrix[3][3]; /* Its last row gives 1 in the middle of the given pixels, and 0 at the horizon. */
    size_t points;
    double error_m;  /* The root mean square, over the given points. */
    double extent_m; /* Their mean distance from their middle. */
} ground_plane;

/* Each shape is a pixel, and its place on the ground. Refuses those that give no plane. */
outcome fit_ground(const shape_list *points, ground_plane *out);

/* NaN at the horizon or above it. */
ground_point on_ground(const ground_plane *ground, double x, double y);

#endif
