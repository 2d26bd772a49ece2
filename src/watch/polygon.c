#include "watch/polygon.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POLYGONS = 1000, MOST_CORNERS = 10000 };

tripod_status tp_copy_polygons(tripod_context *ctx, const char *name, const tripod_polygon *polygons, size_t count,
                               tripod_polygon **copy) {
    if (count > MOST_POLYGONS || (count && !polygons))
        return TP_REFUSE(ctx, "%zu %s polygons are %s", count, name, polygons ? "more than the limit of 1000" : "NULL");
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t corners = polygons[i].xy ? polygons[i].corners : 0;
        if (corners < 3 || corners > MOST_CORNERS)
            return TP_REFUSE(ctx, "%s polygon %zu has %zu corners, but needs 3 to %d", name, i + 1, corners,
                             MOST_CORNERS);
        for (size_t k = 0; k < 2 * corners; k++)
            TP_TRY(TP_CHECK_RANGE(ctx, "a polygon's coordinate", polygons[i].xy[k], -1e9, 1e9));
        numbers += 2 * corners;
    }
    *copy = NULL;
    if (!count)
        return TRIPOD_OK;
    *copy = malloc(count * sizeof **copy + numbers * sizeof(double));
    if (!*copy)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for the %s polygons", name);
    double *next = (double *)(*copy + count);
    for (size_t i = 0; i < count; i++) {
        (*copy)[i] = (tripod_polygon){next, polygons[i].corners};
        memcpy(next, polygons[i].xy, 2 * polygons[i].corners * sizeof *next);
        next += 2 * polygons[i].corners;
    }
    return TRIPOD_OK;
}

bool tp_erase_polygon(const tripod_polygon *polygon, s64 width, s64 height, const tripod_image *mask) {
    const double per_x = (double)mask->width / (double)width, per_y = (double)mask->height / (double)height;
    bool any = false;
    u8 flips[TRIPOD_MAX_SIDE + 1];
    for (s64 y = 0; y < mask->height; y++) {
        const double level = ((double)y + 0.5) / per_y;
        memset(flips, 0, mask->width + 1);
        for (size_t i = 0; i < polygon->corners; i++) {
            const double *a = polygon->xy + 2 * i, *b = polygon->xy + 2 * ((i + 1) % polygon->corners);
            if ((a[1] <= level) == (b[1] <= level))
                continue;
            const double first_past = ceil((a[0] + (level - a[1]) * (b[0] - a[0]) / (b[1] - a[1])) * per_x - 0.5);
            flips[(s64)TP_CLAMP(first_past, 0, (double)mask->width)] ^= 1;
        }
        for (s64 x = 0, inside = 0; x < mask->width; x++) {
            inside ^= flips[x];
            if (inside)
                tp_host_row(mask, y)[x] = 0;
            any |= inside;
        }
    }
    return any;
}
