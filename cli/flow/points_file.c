/* Tables of points. */
#include "base/csv_reader.h"
#include "flow/flow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct points_table {
    point_list *points;
    size_t room;
    int x, y, columns;
} points_table;

static int find_column(char *const *fields, int count, const char *axis) {
    for (int i = 0; i < count; i++)
        if (strncasecmp(fields[i], axis, 1) == 0 &&
            (!fields[i][1] || strcmp(fields[i] + 1, "0") == 0 || strncmp(fields[i] + 1, " (", 2) == 0))
            return i;
    return -1;
}

static outcome add_row(points_table *in, const table_row *row) {
    point_list *points = in->points;
    if (row->count <= in->x || row->count <= in->y || row->count > in->columns)
        return fail(TRIPOD_UNREADABLE, "%s, line %ld: there %s %d field%s, but the table has %d", row->name, row->line,
                    row->count == 1 ? "is" : "are", row->count, row->count == 1 ? "" : "s", in->columns);
    tripod_point point;
    TRY(read_field(row, in->x, "x", &point.x));
    TRY(read_field(row, in->y, "y", &point.y));
    if (points->count == in->room) {
        tripod_point *more = realloc(points->items, (in->room = 2 * in->room + 256) * sizeof *more);
        if (!more)
            return out_of_memory();
        points->items = more;
    }
    points->items[points->count++] = point;
    return DONE;
}

static bool names_pixels(const char *field) {
    field += strspn(field, "([");
    return strncasecmp(field, "px", 2) == 0 || strncasecmp(field, "pixel", 5) == 0;
}

static bool is_units_row(const points_table *in, const table_row *row) {
    return !in->points->count && row->count > in->x && row->count > in->y && names_pixels(row->fields[in->x]) &&
           names_pixels(row->fields[in->y]);
}

/* Before the table come titles and notes. It starts with its header, or with two numbers alone. */
static outcome take_row(void *arg, table_row *row) {
    points_table *in = arg;
    if (row->has_started)
        return is_units_row(in, row) ? DONE : add_row(in, row);
    in->x = find_column(row->fields, row->count, "x");
    in->y = find_column(row->fields, row->count, "y");
    const bool is_header = in->x >= 0 && in->y >= 0;
    row->has_started = is_header || starts_with_number(row);
    in->columns = row->has_started ? row->count : 0;
    if (is_header || !row->has_started)
        return DONE;
    if (row->count != 2)
        return fail(TRIPOD_UNREADABLE, "%s, line %ld: numbers come before a header that names the columns x and y",
                    row->name, row->line);
    in->x = 0;
    in->y = 1;
    return add_row(in, row);
}

/* A total may have no label, or one in another language. With under three points above it, chance is the likelier. */
static bool ends_with_total(const point_list *points) {
    if (points->count < 4)
        return false;
    const tripod_point *last = &points->items[points->count - 1];
    double x = 0, y = 0;
    for (const tripod_point *point = points->items; point < last; point++) {
        x += point->x;
        y += point->y;
    }
    return fabs(x - last->x) < 1e-4 * x && fabs(y - last->y) < 1e-4 * y;
}

outcome read_points(const char *name, warning_handler warnings, point_list *points) {
    points_table in = {.points = points};
    TRY(read_table(name, warnings, take_row, &in));
    if (ends_with_total(points))
        send_warning(warnings, "%s: the last row is the total of the others; delete it, unless it is a point", name);
    return in.columns ? DONE
                      : fail(TRIPOD_UNREADABLE, "%s is empty, or has no header that names the columns x and y", name);
}
