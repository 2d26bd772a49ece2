/* Polygons in the coordinates of a picture. */
#ifndef TP_POLYGON_H
#define TP_POLYGON_H

#include "device/context.h"

#include <tripod/watch.h>

/* Checks the polygons, and copies them with their corners into one block, which the caller frees. */
tripod_status tp_copy_polygons(tripod_context *ctx, const char *name, const tripod_polygon *polygons, size_t count,
                               tripod_polygon **copy);

/* Clears the pixels of a host mask whose centres lie inside, by the even-odd rule, and says whether there
 * were any. The mask shows a picture of `width` by `height`. */
bool tp_erase_polygon(const tripod_polygon *polygon, s64 width, s64 height, const tripod_image *mask);

#endif
