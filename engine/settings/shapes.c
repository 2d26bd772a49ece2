#include "settings/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_CORNERS = 10000 };

static const char too_large[] = "small enough to fit in memory";

typedef struct shape_kind {
    size_t fewest, most; /* Corners. */
    const char *text_form, *json_form;
} shape_kind;

static const shape_kind line_kind = {2, 2, "NAME=X0,Y0,X1,Y1", "an object, from names to two points"},
                        zone_kind = {2, SIZE_MAX, "NAME=X,Y,X,Y,X,Y, with three or more corners, or two of a rectangle",
                                     "an object, from names to three or more points, or to two of a rectangle"},
                        polygon_kind = {2, SIZE_MAX, "three or more corners, as X,Y,X,Y,X,Y, or two of a rectangle",
                                        "a list of polygons, each of three or more points, or of two of a rectangle"},
                        ground_kind = {2, 2, "X,Y=GX,GY: a pixel, and its place in metres",
                                       "a list of points, each as [X, Y, GX, GY]: a pixel, and its place in metres"};

typedef struct coordinate {
    double value;
    bool is_percentage;
} coordinate;

/* Takes the name and the corners over. Either may be NULL, for lack of memory. */
static bool append_shape(shape_list *list, char *name, double *xy, size_t corners) {
    tripod_polygon *polygons = reallocarray(list->polygons, list->count + 1, sizeof *polygons);
    list->polygons = polygons ? polygons : list->polygons;
    char **names = reallocarray(list->names, list->count + 1, sizeof *names);
    list->names = names ? names : list->names;
    if (!polygons || !names || !name || !xy) {
        free(name);
        free(xy);
        return false;
    }
    names[list->count] = name;
    polygons[list->count++] = (tripod_polygon){xy, corners};
    return true;
}

const tripod_polygon *find_shape(const shape_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return &list->polygons[i];
    return NULL;
}

const char *check_plain_name(const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            return "named without tabs or line breaks";
    json_t *text = json_string(name);
    const bool is_text = text;
    json_decref(text);
    return !is_text || strlen(name) > LONGEST_NAME ? "named in UTF-8, in at most 200 bytes" : NULL;
}

static const char *check_name(const shape_list *list, const char *name) {
    return *name && find_shape(list, name) ? "named unlike the others"
           : list->count == MOST_SHAPES    ? "one of at most 1000"
                                           : check_plain_name(name);
}

/* The watcher has these limits too, but meets them only once a camera has answered. */
static const char *check_corners(const shape_kind *kind, const coordinate *given, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fabs(given[i].value) > 1e9)
            return "made of coordinates from -1e9 to 1e9";
    if (kind == &ground_kind && (given[2].is_percentage || given[3].is_percentage))
        return kind->text_form;
    if (count == 4 && kind->most > 2 && (given[0].value == given[2].value || given[1].value == given[3].value))
        return "a polygon, or two opposite corners of a rectangle";
    return count / 2 > MOST_CORNERS ? "a polygon of at most 10000 corners" : NULL;
}

/* Gives the text after it, or NULL. */
static const char *parse_coordinate(const char *text, coordinate *out) {
    char *end;
    out->value = strtod(text, &end);
    const char *rest = end + strspn(end, " ");
    out->is_percentage = *rest == '%';
    rest += out->is_percentage;
    return end == text || !isfinite(out->value) ? NULL : rest + strspn(rest, " ");
}

/* The two parsers give how many numbers there are, or 0 if there is anything else. */
static size_t parse_text(const shape_kind *kind, const char *text, coordinate *numbers) {
    for (size_t count = 0; (text = parse_coordinate(text, &numbers[count++])); text++)
        if (*text != (kind == &ground_kind && count == 2 ? '=' : ','))
            return *text ? 0 : count;
    return 0;
}

/* Like any other number, a coordinate may be in quotes. */
static bool coordinate_in(const json_t *value, coordinate *out) {
    const char *text = json_string_value(value);
    out->value = json_number_value(value);
    return text ? (text = parse_coordinate(text, out)) && !*text : json_is_number(value);
}

/* [x, y, x, y] or [[x, y], [x, y]] */
static size_t parse_list(const json_t *list, coordinate *numbers) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const bool is_pair = json_array_size(item) == 2;
        for (int axis = 0; axis <= is_pair; axis++)
            if (!coordinate_in(is_pair ? json_array_get(item, axis) : item, &numbers[count++]))
                return 0;
    }
    return count;
}

/* Takes the name over. */
static bool append_corners(shape_list *shapes, const shape_kind *kind, char *name, const coordinate *given,
                           size_t count) {
    static const int rectangle[] = {0, 1, 2, 1, 2, 3, 0, 3};
    const bool is_rectangle = count == 4 && kind->most > 2;
    count = is_rectangle ? COUNT(rectangle) : count;
    double *xy = calloc(2 * count, sizeof *xy);
    for (size_t i = 0; xy && i < count; i++) {
        const coordinate one = given[is_rectangle ? (size_t)rectangle[i] : i];
        xy[i] = one.value;
        xy[count + i] = one.is_percentage;
    }
    return append_shape(shapes, name, xy, count / 2);
}

/* The corners are in `text`, or if that is NULL in `list`. `form` is what to say if they are wrong. */
static const char *add_shape(shape_list *shapes, const shape_kind *kind, const char *given_name, size_t name_length,
                             const char *text, const json_t *list, const char *form) {
    char *name = strndup(given_name, name_length);
    coordinate *given = calloc(1 + (text ? strlen(text) / 2 : 2 * json_array_size(list)), sizeof *given);
    const size_t count = !given ? 0 : text ? parse_text(kind, text, given) : parse_list(list, given);
    const bool is_shaped = count % 2 == 0 && count / 2 >= kind->fewest && count / 2 <= kind->most;
    const bool needs_name = kind == &line_kind || kind == &zone_kind;
    const char *fault = !name || !given                        ? too_large
                        : !is_shaped || (!*name && needs_name) ? form
                                                               : check_name(shapes, name);
    fault = fault ? fault : check_corners(kind, given, count);
    if (fault)
        free(name);
    else if (!append_corners(shapes, kind, name, given, count))
        fault = too_large;
    free(given);
    return fault;
}

void resolve_shapes(const shape_list *list, int width, int height) {
    for (size_t i = 0; i < list->count; i++) {
        const size_t count = 2 * list->polygons[i].corners;
        double *xy = (double *)list->polygons[i].xy;
        /* Rounded, so that the summary has the very same number. */
        for (size_t k = 0; k < count; xy[count + k++] = 0)
            xy[k] = xy[count + k] > 0 ? round(xy[k] * (k % 2 ? height : width) * 1e4) / 1e6 : xy[k];
    }
}

/* The name may hold '=' too. */
static const char *named_from_text(shape_list *shapes, const shape_kind *kind, const char *text) {
    const char *equals = strrchr(text, '=');
    return equals ? add_shape(shapes, kind, text, equals - text, equals + 1, NULL, kind->text_form) : kind->text_form;
}

static const char *named_from_json(shape_list *shapes, const shape_kind *kind, const json_t *object) {
    const char *name, *fault = json_is_object(object) ? NULL : kind->json_form;
    json_t *corners;
    json_object_foreach((json_t *)object, name, corners) {
        if (!fault)
            fault = add_shape(shapes, kind, name, strlen(name), json_string_value(corners), corners, kind->json_form);
    }
    return fault;
}

static const char *line_from_text(const option *entry, const char *text) {
    return named_from_text(entry->target, &line_kind, text);
}
static const char *lines_from_json(const option *entry, const json_t *value) {
    return named_from_json(entry->target, &line_kind, value);
}

const option_type lines_option = {line_from_text, lines_from_json};

static const char *zone_from_text(const option *entry, const char *text) {
    return named_from_text(entry->target, &zone_kind, text);
}
static const char *zones_from_json(const option *entry, const json_t *value) {
    return named_from_json(entry->target, &zone_kind, value);
}

const option_type zones_option = {zone_from_text, zones_from_json};

static const char *polygon_from_text(const option *entry, const char *text) {
    return add_shape(entry->target, &polygon_kind, "", 0, text, NULL, polygon_kind.text_form);
}

static const char *unnamed_from_json(shape_list *shapes, const shape_kind *kind, const json_t *list) {
    const char *fault = json_is_array(list) ? NULL : kind->json_form;
    for (size_t i = 0; !fault && i < json_array_size(list); i++) {
        const json_t *corners = json_array_get(list, i);
        fault = add_shape(shapes, kind, "", 0, json_string_value(corners), corners, kind->json_form);
    }
    return fault;
}

static const char *polygons_from_json(const option *entry, const json_t *list) {
    return unnamed_from_json(entry->target, &polygon_kind, list);
}

const option_type polygons_option = {polygon_from_text, polygons_from_json};

static const char *ground_from_text(const option *entry, const char *text) {
    return add_shape(entry->target, &ground_kind, "", 0, text, NULL, ground_kind.text_form);
}
static const char *ground_from_json(const option *entry, const json_t *list) {
    return unnamed_from_json(entry->target, &ground_kind, list);
}

const option_type ground_option = {ground_from_text, ground_from_json};

static const char *name_from_text(const option *entry, const char *text) {
    if (find_shape(entry->target, text))
        return NULL;
    const char *fault = check_name(entry->target, text);
    return fault ? fault : append_shape(entry->target, strdup(text), calloc(1, sizeof(double)), 0) ? NULL : too_large;
}

static const char *names_from_json(const option *entry, const json_t *list) {
    static const char form[] = "a name or a list of names, in quotes";
    const char *fault = json_is_array(list) ? NULL : form;
    for (size_t i = 0; !fault && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        fault = name ? name_from_text(entry, name) : form;
    }
    return fault;
}

const option_type names_option = {name_from_text, names_from_json};

bool copy_shapes(const shape_list *from, shape_list *to) {
    for (size_t i = 0; i < from->count; i++) {
        const size_t size = 4 * from->polygons[i].corners * sizeof(double);
        double *xy = malloc(size + sizeof *xy);
        if (xy)
            memcpy(xy, from->polygons[i].xy, size);
        if (!append_shape(to, strdup(from->names[i]), xy, from->polygons[i].corners))
            return false;
    }
    return true;
}

void free_shapes(shape_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->names[i]);
        free((void *)list->polygons[i].xy);
    }
    free(list->names);
    free(list->polygons);
    *list = (shape_list){0};
}

static json_t *corners_as_json(const tripod_polygon *shape) {
    json_t *corners = json_array();
    for (size_t i = 0; i < 2 * shape->corners; i++)
        json_array_append_new(corners, json_real(shape->xy[i]));
    return corners;
}

json_t *named_shapes_as_json(const shape_list *list) {
    json_t *all = json_object();
    for (size_t i = 0; i < list->count; i++)
        json_object_set_new(all, list->names[i], corners_as_json(&list->polygons[i]));
    return all;
}

json_t *names_as_json(const shape_list *list) {
    json_t *all = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(all, json_string(list->names[i]));
    return all;
}

json_t *polygons_as_json(const shape_list *list) {
    json_t *all = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(all, corners_as_json(&list->polygons[i]));
    return all;
}
