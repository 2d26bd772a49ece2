/* Which objects are looked for, and with which model. */
#ifndef SETTINGS_OBJECTS_H
#define SETTINGS_OBJECTS_H

#include "settings/shapes.h"

#include <strings.h>

enum { MOST_CLASSES = 200 };

/* Starts zeroed. */
typedef struct object_settings {
    shape_list classes; /* Only their names. */
    const char *model_file, *labels_file;
} object_settings;

/* --objects, --model and --labels. */
option_table object_option_table(object_settings *settings);
/* Is the model a neural one, rather than a cascade? */
bool needs_network(const object_settings *settings);

/* The class of the tracks that a detector never names. */
#define OTHER_CLASS "other"
static inline bool is_other(const char *name) { return strcasecmp(name, OTHER_CLASS) == 0; }
bool lists_other(const object_settings *settings);

#endif
