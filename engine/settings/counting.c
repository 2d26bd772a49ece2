#include "settings/counting.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const anchor_names[] = {[TRIPOD_ANCHOR_FEET] = "feet", [TRIPOD_ANCHOR_CENTRE] = "centre", NULL};
static const char directions_form[] = "LINE=LEFT,RIGHT, with two different names, as in door=in,out";

static const char *anchor_from_text(const option *entry, const char *text) {
    return choose_name(entry, anchor_names, strcasecmp(text, "center") == 0 ? "centre" : text) ? NULL
                                                                                               : "feet or centre";
}

static json_t *trimmed(const char *text, size_t length) {
    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    return json_stringn(text, length);
}

/* Takes the pair over. The target is a JSON object, which cameras share, so it is replaced and not changed. */
static const char *name_directions(const option *entry, const char *line, json_t *pair) {
    const char *left = json_string_value(json_array_get(pair, 0)), *right = json_string_value(json_array_get(pair, 1));
    const bool is_pair = json_array_size(pair) == 2 && left && right && *left && *right && strcmp(left, right) != 0;
    const char *fault = !is_pair                 ? directions_form
                        : check_plain_name(left) ? check_plain_name(left)
                                                 : check_plain_name(right);
    json_t **all = entry->target, *more = *all ? json_copy(*all) : json_object();
    json_decref(*all);
    *all = more;
    fault = fault ? fault : json_object_set(more, line, pair) != 0 ? directions_form : NULL;
    json_decref(pair);
    return fault;
}

static json_t *split_pair(const char *text) {
    const char *comma = strchr(text, ',');
    return !comma || strchr(comma + 1, ',')
               ? NULL
               : json_pack("[o, o]", trimmed(text, comma - text), trimmed(comma + 1, strlen(comma + 1)));
}

/* The line's name may hold '=' too. */
static const char *directions_from_text(const option *entry, const char *text) {
    const char *equals = strrchr(text, '=');
    char *line = equals ? strndup(text, equals - text) : NULL;
    const char *fault = line ? name_directions(entry, line, split_pair(equals + 1)) : directions_form;
    free(line);
    return fault;
}

static const char *directions_from_json(const option *entry, const json_t *object) {
    const char *line, *fault = json_is_object(object) ? NULL : directions_form;
    json_t *pair;
    json_object_foreach((json_t *)object, line, pair) {
        if (!fault)
            fault = name_directions(entry, line,
                                    json_is_string(pair) ? split_pair(json_string_value(pair)) : json_incref(pair));
    }
    return fault ? "an object, from lines to the two names of their left and right" : NULL;
}

static const option_type anchor_option = {anchor_from_text, NULL},
                         directions_option = {directions_from_text, directions_from_json};

option_table counting_option_table(camera_settings *settings) {
    return (option_table){{
        {"--line", "NAME=X0,Y0,X1,Y1", "count the tracks that cross it; may be repeated", &lines_option,
         .target = &settings->lines},
        {"--directions", "LINE=LEFT,RIGHT", "name a line's directions, as in door=in,out; may be repeated",
         &directions_option, .target = &settings->directions},
        {"--zone", "NAME=X,Y,...", "time the tracks in this polygon, or between two corners; may be repeated",
         &zones_option, .target = &settings->zones},
        {"--anchor", "feet|centre", "the point that crosses lines and visits zones (default feet)", &anchor_option,
         .target = &settings->watcher.anchor},
        {"--ground", "X,Y=GX,GY", "a pixel and its place in metres; four or more give distances and speeds",
         &ground_option, .target = &settings->ground},
        {"--interval", "T", "the bins of intervals.csv and occupancy.csv (default 15:00)", &duration_option,
         .target = &settings->interval},
    }};
}

outcome check_counting(const camera_settings *settings) {
    if (settings->interval < 1 || settings->interval > 86400)
        return fail(TRIPOD_WRONG_USAGE, "--interval is %g s, but must be from 1 s to 24:00:00", settings->interval);
    const char *line;
    json_t *unused;
    json_object_foreach(settings->directions, line, unused) {
        if (!find_shape(&settings->lines, line))
            return fail(TRIPOD_WRONG_USAGE, "--directions names '%s', but no --line has that name", line);
    }
    return DONE;
}

void add_counting_as_json(const camera_settings *settings, json_t *to) {
    json_object_set_new(to, "lines", named_shapes_as_json(&settings->lines));
    json_object_set_new(to, "directions", settings->directions ? json_deep_copy(settings->directions) : json_object());
    json_object_set_new(to, "zones", named_shapes_as_json(&settings->zones));
    json_object_set_new(to, "anchor", json_string(anchor_names[settings->watcher.anchor]));
    json_object_set_new(to, "ground", polygons_as_json(&settings->ground));
    json_object_set_new(to, "interval_s", json_real(settings->interval));
}

const char *direction_name(const camera_settings *settings, int line, tripod_direction direction) {
    const char *given = json_string_value(
        json_array_get(json_object_get(settings->directions, settings->lines.names[line]), direction));
    return given ? given : direction == TRIPOD_TO_LEFT ? "left" : "right";
}

void resolve_percentages(camera_settings *settings, int width, int height) {
    const shape_list *lists[] = {&settings->lines, &settings->zones, &settings->ignore, &settings->ground};
    for (size_t i = 0; i < COUNT(lists); i++)
        resolve_shapes(lists[i], width, height);
}

tripod_line *list_lines(const shape_list *lines) {
    tripod_line *listed = calloc(lines->count + 1, sizeof *listed);
    for (size_t i = 0; listed && i < lines->count; i++)
        memcpy(&listed[i], lines->polygons[i].xy, sizeof *listed);
    return listed;
}
