/* The settings that turn tracks into counts, which `recount` can change afterwards. */
#ifndef SETTINGS_COUNTING_H
#define SETTINGS_COUNTING_H

#include "settings/settings.h"

option_table counting_option_table(camera_settings *settings);
outcome check_counting(const camera_settings *settings);
/* Adds them to the summary's settings. */
void add_counting_as_json(const camera_settings *settings, json_t *to);

/* The name that the line's direction was given, or "left" or "right". */
const char *direction_name(const camera_settings *settings, int line, tripod_direction direction);

/* Turns percentages into pixels. */
void resolve_percentages(camera_settings *settings, int width, int height);

/* As the library takes them. The caller frees the list. NULL if there is no memory. */
tripod_line *list_lines(const shape_list *lines);

#endif
