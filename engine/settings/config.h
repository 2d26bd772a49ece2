/* The config, which docs/cameras.md describes. Its keys are the options' names. */
#ifndef SETTINGS_CONFIG_H
#define SETTINGS_CONFIG_H

#include "base/files.h"
#include "settings/option.h"

/* Settings point into it. It must be freed even after a failure. */
typedef struct config {
    const char *file; /* NULL if it came as text. */
    json_t *root, *file_names;
} config;

outcome load_config(const char *file, config *out);
/* NULL is a config that says nothing. */
outcome parse_config(const char *text, config *out);
void free_config(config *from);

/* From each camera's name to its keys, or NULL. */
json_t *config_cameras(const config *from);

/* The config, and the camera unless that is NULL, as messages name them. */
path place_in_config(const config *from, const char *camera);

/* Fills the options from a camera's own keys, or for NULL from those at the top. `only_at_top` has the options that are
 * not a camera's. Both lists of tables end with NULL. */
outcome apply_config(config *from, const char *camera, const option *const *tables, const option *const *only_at_top);

/* Gives the name of a file that the config names, as seen from the working folder. NULL if there is no memory. */
const char *find_named_file(config *from, const char *name);

#endif
