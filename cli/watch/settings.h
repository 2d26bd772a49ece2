/* What can be set for a camera, on the command line or in a config file. */
#ifndef WATCH_SETTINGS_H
#define WATCH_SETTINGS_H

#include "media/input.h"

#include <jansson.h>

enum { MOST_SHAPES = 1000 };

/* Lines or zones. A line is a polygon of two corners. */
typedef struct named_shapes {
    polygon_list shapes;
    char **names;
} named_shapes;

typedef struct watch_settings {
    tripod_watcher_params watcher; /* Without its lists. Its look_ahead is NaN for the input's default. */
    named_shapes lines, zones;
    polygon_list ignore;
    bool people, annotate, clips;
    const char *model_file, *detections_file, *flatfield_file, *decoder;
    double time_before_event, clips_limit, recorded_at; /* The last two are NaN unless given. */
    input_options reading;
    option table[24];
} watch_settings;

/* Sets the defaults, and returns the options, which point into *settings. */
const option *watch_option_table(watch_settings *settings);
outcome check_settings(const watch_settings *settings);
json_t *settings_as_json(const watch_settings *settings);
void free_settings(watch_settings *settings);

#endif
