#include "watch/polygon.h"

#include "watch/names.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHAPES = 1000, MOST_CORNERS = 10000 };

tripod_status tp_check_shape_count(tripod_context *ctx, const char *kind, const void *shapes, size_t count) {
    if (count > MOST_SHAPES || (count && !shapes))
        return TP_REFUSE(ctx, "%zu %s shapes are %s", count, kind, shapes ? "more than the limit of 1000" : "NULL");
    return TRIPOD_OK;
}

tripod_status tp_check_coordinates(tripod_context *ctx, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        TP_TRY(TP_CHECK_RANGE(ctx, "a coordinate", values[i], -1e9, 1e9));
    return TRIPOD_OK;
}

static tripod_line edge_of(const tripod_polygon *polygon, size_t index) {
    const double *a = polygon->xy + 2 * index, *b = polygon->xy + 2 * ((index + 1) % polygon->corners);
    return (tripod_line){a[0], a[1], b[0], b[1]};
}

/* The x at which an edge passes this y, or NaN. */
static double intersection_x(tripod_line edge, double y) {
    return (edge.y0 <= y) == (edge.y1 <= y) ? NAN : edge.x0 + (y - edge.y0) * (edge.x1 - edge.x0) / (edge.y1 - edge.y0);
}

bool tp_is_in_polygon(const tripod_polygon *polygon, double x, double y) {
    bool inside = false;
    for (size_t i = 0; i < polygon->corners; i++)
        inside ^= intersection_x(edge_of(polygon, i), y) <= x;
    return inside;
}

/* Above 0 on one side of the line, and below on the other. */
static double side_from(tripod_line line, double x, double y) {
    return (line.x1 - line.x0) * (y - line.y0) - (line.y1 - line.y0) * (x - line.x0);
}

bool tp_passes_through(const tripod_polygon *polygon, tripod_line path, double *shares) {
    shares[0] = 1;
    shares[1] = 0;
    for (size_t i = 0; i < polygon->corners; i++) {
        const tripod_line edge = edge_of(polygon, i);
        const double from = side_from(edge, path.x0, path.y0), to = side_from(edge, path.x1, path.y1);
        if ((from < 0) == (to < 0) ||
            (side_from(path, edge.x0, edge.y0) < 0) == (side_from(path, edge.x1, edge.y1) < 0))
            continue;
        shares[0] = fmin(shares[0], from / (from - to));
        shares[1] = fmax(shares[1], from / (from - to));
    }
    return shares[0] < shares[1];
}

bool tp_line_meets_picture(tripod_line line, s64 width, s64 height) {
    const double starts[] = {line.x0, line.y0}, steps[] = {line.x1 - line.x0, line.y1 - line.y0};
    const double sides[] = {(double)width, (double)height};
    double first = 0, last = 1;
    for (int i = 0; i < 2; i++) {
        if (steps[i] == 0 && (starts[i] < 0 || starts[i] > sides[i]))
            return false;
        if (steps[i] == 0)
            continue;
        const double at_zero = -starts[i] / steps[i], at_side = (sides[i] - starts[i]) / steps[i];
        first = fmax(first, fmin(at_zero, at_side));
        last = fmin(last, fmax(at_zero, at_side));
    }
    return first <= last;
}

bool tp_polygon_meets_picture(const tripod_polygon *polygon, s64 width, s64 height) {
    bool meets = tp_is_in_polygon(polygon, 0, 0);
    for (size_t i = 0; i < polygon->corners; i++)
        meets |= tp_line_meets_picture(edge_of(polygon, i), width, height);
    return meets;
}

static tripod_status refuse_corners(tripod_context *ctx, const char *kind, const char *const *names, size_t index,
                                    size_t corners) {
    if (names && names[index])
        return TP_REFUSE(ctx, "%s has %zu corners, but needs 3 to %d", tp_label_shape(kind, names, index).text, corners,
                         MOST_CORNERS);
    return TP_REFUSE(ctx, "%s polygon %zu has %zu corners, but needs 3 to %d", kind, index + 1, corners, MOST_CORNERS);
}

tripod_status tp_copy_polygons(tripod_context *ctx, const char *kind, const char *const *names,
                               const tripod_polygon *polygons, size_t count, tripod_polygon **copy) {
    TP_TRY(tp_check_shape_count(ctx, kind, polygons, count));
    size_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t corners = polygons[i].xy ? polygons[i].corners : 0;
        if (corners < 3 || corners > MOST_CORNERS)
            return refuse_corners(ctx, kind, names, i, corners);
        TP_TRY(tp_check_coordinates(ctx, polygons[i].xy, 2 * corners));
        numbers += 2 * corners;
    }
    *copy = NULL;
    if (!count)
        return TRIPOD_OK;
    *copy = malloc(count * sizeof **copy + numbers * sizeof(double));
    if (!*copy)
        return TP_ERROR(ctx, TRIPOD_OUT_OF_MEMORY, "no memory for the %s polygons", kind);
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
            const double x = intersection_x(edge_of(polygon, i), level);
            if (!isnan(x))
                flips[(s64)TP_CLAMP(ceil(x * per_x - 0.5), 0, (double)mask->width)] ^= 1;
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
