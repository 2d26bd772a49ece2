/* Lines, zones and ignored polygons, and the options that add to them. */
#ifndef SETTINGS_SHAPES_H
#define SETTINGS_SHAPES_H

#include "settings/option.h"

enum { MOST_SHAPES = 1000 };

/* Starts zeroed. A line is a polygon of two corners. The names of ignored polygons are empty. After a shape's
 * coordinates come as many flags, which are 1 for a percentage. */
typedef struct shape_list {
    tripod_polygon *polygons;
    char **names;
    size_t count;
} shape_list;

/* As text, each takes one shape. In JSON, lines and zones are an object from names to points, and polygons a list. */
extern const option_type lines_option, zones_option, polygons_option;
/* Adds a pixel and its place on the ground, as a shape of two corners. */
extern const option_type ground_option;
/* Adds shapes that are a name alone. In JSON it takes a list of them too. */
extern const option_type names_option;

/* The shape of that name, or NULL. */
const tripod_polygon *find_shape(const shape_list *list, const char *name);

/* NULL, or what the name should have been. */
const char *check_plain_name(const char *name);

/* Turns percentages into pixels of a picture. */
void resolve_shapes(const shape_list *list, int width, int height);

/* `to` starts zeroed. False if there is no memory. */
bool copy_shapes(const shape_list *from, shape_list *to);
void free_shapes(shape_list *list);

/* In the form that the options take. */
json_t *named_shapes_as_json(const shape_list *list);
json_t *names_as_json(const shape_list *list);
json_t *polygons_as_json(const shape_list *list);

#endif
