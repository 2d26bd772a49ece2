/* Lines and polygons in the coordinates of a picture. */
#ifndef TP_POLYGON_H
#define TP_POLYGON_H

#include "device/context.h"

#include <tripod/watch.h>

tripod_status tp_check_shape_count(tripod_context *ctx, const char *kind, const void *shapes, size_t count);
tripod_status tp_check_coordinates(tripod_context *ctx, const double *values, size_t count);

/* Its edges count. */
bool tp_line_meets_picture(tripod_line line, s64 width, s64 height);
bool tp_polygon_meets_picture(const tripod_polygon *polygon, s64 width, s64 height);
bool tp_is_in_polygon(const tripod_polygon *polygon, double x, double y);
/* Does the path cross the outline twice or more? `shares` gets how far along it the first and the last crossing lie. */
bool tp_passes_through(const tripod_polygon *polygon, tripod_line path, double *shares);

/* Checks the polygons, and copies them with their corners into one block, which the caller frees. Messages
 * use `names` unless it is NULL. */
tripod_status tp_copy_polygons(tripod_context *ctx, const char *kind, const char *const *names,
                               const tripod_polygon *polygons, size_t count, tripod_polygon **copy);

/* Clears the pixels of a host mask whose centres lie inside, by the even-odd rule, and says whether there
 * were any. The mask shows a picture of `width` by `height`. */
bool tp_erase_polygon(const tripod_polygon *polygon, s64 width, s64 height, const tripod_image *mask);

#endif
